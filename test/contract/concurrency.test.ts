import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { COFFEE, CREATE, simulator } from '../support/simulator.ts';

const PATIENT = { settings: { keyWaitBound: '1h' } };
const WAIT = { wait: '30s' };

/** Sends the calls one by one, each once the one before it is parked. Resolves with their pending answers. */
async function park(sim, calls) {
  const answers = [];
  for (const call of calls) {
    answers.push(sim.create(call));
    await sim.waitForAttempts(answers.length, WAIT);
  }
  return answers;
}

test('D16: a retry whose key is in progress waits for it, then replays', async () => {
  const sim = await simulator(PATIENT);
  const hold = await sim.inject('hold');
  const [first, twin] = await park(sim, [{ key: 'k' }, { key: 'k' }]);
  expect((await sim.attempts()).map(({ state }) => state)).toEqual(['held', 'waiting']);
  await hold.release();
  expect(await twin).toMatchObject({ replayed: true, body: (await first).body });
  expect(await sim.units()).toBe(1);
});

test("D16: past that wait's bound the retry gets 503 busy with Retry-After, and is neither billed nor memorised", async () => {
  const sim = await simulator({ settings: { keyWaitBound: '30ms' } });
  const hold = await sim.inject('hold');
  const [first] = await park(sim, [{ key: 'k' }]);
  expect(await sim.create({ key: 'k' })).toMatchObject({
    status: 503,
    headers: { 'retry-after': '2' },
    json: { code: 'busy' },
  });
  expect((await sim.attempts())[1].stepMs.waiting).toBeGreaterThanOrEqual(30);
  expect([await sim.units(), await sim.keys()]).toEqual([0, []]);
  await hold.release();
  expect((await first).status).toBe(200);
  expect((await sim.create({ key: 'k' })).replayed).toBe(true);
});

test('A7: an attempt waits whatever its body, and is refused only afterwards', async () => {
  const sim = await simulator(PATIENT);
  const hold = await sim.inject('hold');
  const [, other] = await park(sim, [{ key: 'k' }, { key: 'k', fields: { amount: '9' } }]);
  expect((await sim.attempts())[1].state).toBe('waiting');
  await hold.release();
  expect((await other).json.code).toBe('idempotency_key_reuse');
});

test('A7: if the first does not settle, one waiter takes over and the rest replay', async () => {
  const sim = await simulator(PATIENT);
  const hold = await sim.inject('hold');
  await sim.inject('engine-error', { times: 'always', match: { descriptor: 'DOOMED' } });
  const answers = await park(sim, [{ key: 'k', fields: { descriptor: 'DOOMED' } }, { key: 'k' }, { key: 'k' }]);
  await hold.release();
  expect(await Promise.all(answers)).toMatchObject([
    { status: 503 },
    { status: 200, replayed: false },
    { replayed: true },
  ]);
  expect(await sim.units()).toBe(1);
});

test('D12: a key in progress holds up no other environment', async () => {
  const sim = await simulator(PATIENT);
  await sim.inject('hold');
  await park(sim, [{ key: 'k' }]);
  expect((await sim.create({ key: 'k', credential: 'sim_live_default' })).status).toBe(200);
});

test('the key stops being in progress before delivery', async () => {
  const sim = await simulator(PATIENT);
  await sim.inject('hold', { at: 'delivery' });
  await park(sim, [{ key: 'k' }]);
  expect((await sim.create({ key: 'k' })).replayed).toBe(true);
});

test('A8: settlement checks the id again, so the losers of a race are deduplicated or in conflict', async () => {
  const sim = await simulator();
  const hold = await sim.inject('hold', { at: 'settlement', times: 3 });
  const answers = await park(sim, [
    { id: 'tx', key: 'k1' },
    { id: 'tx' },
    { id: 'tx', key: 'k3', fields: { amount: '9' } },
  ]);
  await hold.release();
  expect((await Promise.all(answers)).map(({ json }) => json.code ?? json.deduplicated)).toEqual([
    false,
    true,
    'transaction_id_conflict',
  ]);
  expect(await sim.units()).toBe(1);
});

test.each([
  ['one key', () => ({ key: 'k' })],
  ['one transaction id and different keys', (index) => ({ key: `k${index}`, id: 'tx' })],
])('50 concurrent creates with %s bill once', async (_shared, callOf) => {
  const sim = await simulator(PATIENT);
  const hold = await sim.inject('hold', { times: 'always' });
  const answers = Promise.all(Array.from({ length: 50 }, (_, index) => sim.create(callOf(index))));
  await sim.waitForAttempts(50, WAIT);
  expect(await sim.units()).toBe(0);
  await hold.remove();
  const results = (await answers).map(({ status, json }) => `${status} ${json.id}`);
  expect(results).toEqual(Array(50).fill(`200 ${(await sim.ledger()).charges[0].enrichmentId}`));
  expect(await sim.units()).toBe(1);
});

test("D19, A9: a client's disconnect cancels nothing", async () => {
  const sim = await simulator();
  const hold = await sim.inject('hold');
  const body = JSON.stringify(COFFEE);
  const socket = connect(new URL(sim.url).port, '127.0.0.1');
  socket.write(
    `POST ${CREATE} HTTP/1.1\r\nHost: x\r\nIdempotency-Key: k\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  );
  await sim.waitForAttempts(1, WAIT);
  socket.destroy();
  await expect
    .poll(() => sim.attempts(), { timeout: 30_000 })
    .toMatchObject([{ state: 'held', clientSaw: { outcome: 'gave-up' } }]);
  await hold.release();
  expect(await sim.waitForAttempts(1)).toMatchObject([
    { state: 'finished', noryoDid: { outcome: 'settled' }, units: 1 },
  ]);
  expect((await sim.create({ key: 'k' })).replayed).toBe(true);
});
