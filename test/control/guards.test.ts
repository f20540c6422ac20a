import { expect, test, vi } from 'vitest';
import { connectSimulator } from '../../src/library/index.ts';
import { startServer } from '../../src/server/http/start-server.ts';
import { CREATE, client, simulator } from '../support/simulator.ts';

const PAGE = { Origin: 'https://page.example' };
const PREFLIGHT = {
  ...PAGE,
  'Access-Control-Request-Method': 'POST',
  'Access-Control-Request-Headers': 'idempotency-key',
};

test('a request with an Origin gets 403, even with the token, and changes nothing', async () => {
  const sim = await simulator({ cors: true, controlToken: 'secret' });
  const answer = await sim.control('POST', '/faults', { fault: 'hang' }, { headers: PAGE, credential: 'secret' });
  expect([answer.status, answer.headers['access-control-allow-origin'], await sim.faults()]).toEqual([
    403,
    undefined,
    [],
  ]);
  expect((await sim.control('OPTIONS', '/faults', undefined, { headers: PREFLIGHT })).status).toBe(403);
});

test.each([
  ['localhost:4820', null, 200],
  ['[::1]:4820', null, 200],
  ['rebound.example', null, 403],
  ['127.0.0.1.rebound.example', null, 403],
  ['rebound.example', 'wrong', 403],
  ['simulator:4820', 'secret', 200],
])('with Host %s and token %s the answer is %i', async (Host, credential, status) => {
  const sim = await simulator({ controlToken: 'secret' });
  expect((await sim.control('GET', '/ledger', undefined, { headers: { Host }, credential })).status).toBe(status);
});

test('beyond loopback every control call needs the token, but /health and the Merchant API do not', async () => {
  const sim = await simulator({ host: '0.0.0.0', controlToken: 'secret' });
  expect((await sim.control('GET', '/ledger')).json).toMatchObject({ status: 401, code: 'control_token_required' });
  expect((await sim.control('GET', '/openapi.json')).status).toBe(401);
  expect((await sim.control('GET', '/health', undefined, { headers: PAGE })).status).toBe(200);
  expect((await sim.create({ key: 'k' })).status).toBe(200);
  await expect((await connectSimulator(sim.url)).ledger()).rejects.toThrow('NORYO_SIM_CONTROL_TOKEN');
  expect((await (await connectSimulator(sim.url, { controlToken: 'secret' })).ledger()).units).toBe(1);
});

test('with cors a browser may call the Merchant routes and read their headers', async () => {
  const sim = await simulator({ cors: true, faults: ['contention'] });
  const preflight = await sim.send(CREATE, { method: 'OPTIONS', headers: PREFLIGHT });
  expect(preflight).toMatchObject({ status: 204, headers: { 'access-control-allow-headers': 'idempotency-key' } });
  expect((await sim.create({ key: 'k', headers: PAGE })).headers).toMatchObject({
    'access-control-allow-origin': '*',
    'access-control-expose-headers': 'Retry-After, Noryo-Request-Id, Noryo-Idempotency-Replayed',
  });
  expect((await sim.journal()).strays).toEqual([]);
});

test('without cors it may not', async () => {
  const sim = await simulator();
  expect((await sim.send(CREATE, { method: 'OPTIONS', headers: PREFLIGHT })).status).toBe(405);
  expect((await sim.create({ key: 'k', headers: PAGE })).headers).not.toHaveProperty('access-control-allow-origin');
});

test('a bug of ours is a 500 with its own code, settles nothing by halves, and frees the key', async ({
  onTestFinished,
}) => {
  const server = await startServer();
  onTestFinished(server.close);
  const sim = client(server);
  vi.spyOn(server.simulation.store, 'saveKey').mockImplementationOnce(() => {
    throw new Error('planted');
  });
  const { json } = await sim.create({ key: 'k', id: 'tx' });
  expect(json).toMatchObject({ status: 500, code: 'simulator_error', detail: expect.stringContaining('planted') });
  expect(await sim.units()).toBe(0);
  expect((await sim.create({ key: 'k', id: 'tx' })).json.deduplicated).toBe(false);
});
