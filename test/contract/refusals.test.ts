import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { COFFEE, CREATE, simulator } from '../support/simulator.ts';

const nested = (depth) => `{"descriptor":"X","a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;

test.each(['sim_', 'sim_test_', 'sim_prod_a', 'sim_test_a b', 'sim_TEST_a', `sim_test_${'a'.repeat(65)}`])(
  'A1: the malformed credential %s gets 401',
  async (credential) => {
    const sim = await simulator();
    expect((await sim.create({ key: 'k', credential })).json).toMatchObject({
      status: 401,
      code: 'invalid_credential',
    });
    expect(await sim.units('*')).toBe(0);
  },
);

test('A1: any other credential, or none, is test in workspace default, and is never kept', async () => {
  const sim = await simulator();
  await sim.create({ key: 'k', credential: null });
  expect((await sim.create({ key: 'k', credential: 'nry_live_SECRET' })).replayed).toBe(true);
  expect((await sim.create({ key: 'k', credential: 'sim_test_default' })).replayed).toBe(true);
  await sim.send('/nowhere?api_key=SECRET', { credential: 'nry_live_SECRET' });
  expect(JSON.stringify([await sim.journal(), await sim.ledger(), await sim.keys()])).not.toContain('SECRET');
});

test.each([
  ['empty', '', 'empty'],
  ['not JSON', 'descriptor=X', 'not valid JSON'],
  ['cut short', '{"descriptor":', 'not valid JSON'],
  ['a list', '[]', 'JSON object'],
  ['null', 'null', 'JSON object'],
  ['not UTF-8', Buffer.from('{"descriptor":"caf\xe9"}', 'latin1'), 'UTF-8'],
  ['nested 65 deep', nested(65), 'deeper than 64'],
  ['without a descriptor', '{}', 'descriptor'],
  ['with a blank descriptor', '{"descriptor":" "}', 'descriptor'],
  ['with a number for a descriptor', '{"descriptor":7}', 'descriptor'],
  ['with a descriptor on its prototype', '{"__proto__":{"descriptor":"X"}}', 'descriptor'],
])('A2, A14: a body that is %s gets 400, which names the cause, and changes nothing', async (_flaw, body, cause) => {
  const sim = await simulator();
  const { json } = await sim.create({ key: 'k', body });
  expect(json).toMatchObject({ status: 400, code: 'invalid_request', detail: expect.stringContaining(cause) });
  expect([await sim.keys(), await sim.units()]).toEqual([[], 0]);
});

test.each([
  ['a form', { headers: { 'Content-Type': 'application/x-www-form-urlencoded' } }],
  ['chunked', { headers: { 'Transfer-Encoding': 'chunked' } }],
  ['an offer of HTTP/2, as Java sends', { headers: { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c' } }],
  ['behind a BOM', { body: `\ufeff${JSON.stringify(COFFEE)}` }],
  ['nested 64 deep', { body: nested(64) }],
  ['exactly 1 MiB', { body: JSON.stringify(COFFEE).padEnd(1024 * 1024) }],
])('A14: the body is read as JSON when it comes as %s', async (_form, options) => {
  const sim = await simulator();
  expect((await sim.create({ key: 'k', ...options })).status).toBe(200);
});

test('A14: a body over 1 MiB gets 413', async () => {
  const sim = await simulator();
  const body = JSON.stringify(COFFEE).padEnd(1024 * 1024 + 1);
  for (const headers of [{ Connection: 'keep-alive' }, { Connection: 'keep-alive', 'Transfer-Encoding': 'chunked' }]) {
    expect((await sim.create({ key: 'k', body, headers })).json).toMatchObject({
      status: 413,
      code: 'payload_too_large',
    });
  }
});

test('A14: a wrong path gets 404 and a wrong method 405. They are logged, and are no attempts', async () => {
  const sim = await simulator({ faults: ['drop-response'] });
  for (const path of ['/enrichments', `${CREATE}/`, CREATE.toUpperCase(), '/%E0%A4%A']) {
    expect((await sim.send(path, { key: 'k', body: COFFEE })).json).toMatchObject({
      status: 404,
      code: 'route_not_found',
    });
  }
  for (const path of [CREATE, `${CREATE}/enr_1/refresh`]) {
    const answer = await sim.send(path, { method: 'GET' });
    expect(answer).toMatchObject({ status: 405, headers: { allow: 'POST' }, json: { code: 'method_not_allowed' } });
  }
  const { attempts, strays } = await sim.journal();
  expect(attempts).toEqual([]);
  expect(strays.map(({ reason }) => reason)).toEqual([...Array(4).fill('wrong-path'), 'wrong-method', 'wrong-method']);
});

test('a request whose body never arrives is logged, and is no attempt', async () => {
  const sim = await simulator();
  const socket = connect(new URL(sim.url).port, '127.0.0.1');
  socket.write(`POST ${CREATE} HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 50\r\n\r\n`);
  await once(socket, 'data');
  socket.destroy();
  await expect
    .poll(() => sim.journal(), { timeout: 30_000 })
    .toMatchObject({ attempts: [], strays: [{ reason: 'body-never-arrived' }] });
});

test('A5: refusals come in the order credential, body, key syntax, identifier, fields, key, id, expiry', async () => {
  const sim = await simulator();
  await sim.create({ id: 'tx' });
  await sim.advanceClock('91d');
  await sim.create({ key: 'k' });
  const calls = [
    { credential: 'sim_x', body: '{', key: 'a b' },
    { body: '{', key: 'a b' },
    { body: {}, key: 'a b' },
    { body: {} },
    { body: {}, key: 'k' },
    { key: 'k', id: 'tx', fields: { amount: '9' } },
    { id: 'tx', fields: { amount: '9' } },
    { id: 'tx' },
  ];
  const codes = [];
  for (const call of calls) codes.push((await sim.create(call)).json.code);
  expect(codes).toEqual([
    'invalid_credential',
    'invalid_request',
    'invalid_idempotency_key',
    'identifier_required',
    'invalid_request',
    'idempotency_key_reuse',
    'transaction_id_conflict',
    'result_content_expired',
  ]);
});
