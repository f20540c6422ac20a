import { describe, expect, test } from 'vitest';
import { simulator } from '../support/simulator.ts';

describe('/faults', () => {
  test('arms a rule, lists it with its count, and deletes it', async () => {
    const sim = await simulator();
    const armed = await sim.control('POST', '/faults', { fault: 'slow-engine', delay: '1ms', times: 2 });
    expect(armed).toMatchObject({ status: 201, json: { fault: 'slow-engine', delay: '1ms', times: 2, fired: 0 } });
    await sim.create({ key: 'k' });
    expect((await sim.control('GET', '/faults')).json).toMatchObject({
      total: 1,
      faults: [{ id: armed.json.id, fired: 1, left: 1 }],
    });
    expect((await sim.control('DELETE', `/faults/${armed.json.id}`)).status).toBe(200);
    expect((await sim.control('DELETE', `/faults/${armed.json.id}`)).json).toMatchObject({
      status: 404,
      code: 'rule_not_found',
    });
  });

  test("disarming one workspace takes start-up rules from it and from no other's", async () => {
    const sim = await simulator({ faults: [{ fault: 'engine-error', times: 'always' }] });
    await sim.control('DELETE', '/faults');
    expect((await sim.create({ key: 'k' })).status).toBe(200);
    expect((await sim.create({ key: 'k', credential: 'sim_test_a' })).status).toBe(503);
    await sim.control('DELETE', '/faults?workspace=*');
    expect((await sim.create({ key: 'k', credential: 'sim_test_b' })).status).toBe(200);
  });

  test.each([
    [{ fault: 'setled-500' }, 'Did you mean "settled-500"?'],
    [{ fualt: 'hang' }, 'Did you mean "fault"?'],
    [{ fault: 'slow-engine', delay: 3 }, 'delay: 3 has no unit'],
    [{ fault: 'slow-engine', delay: '2s..1s' }, 'runs backwards'],
    [{ fault: 'hang', delay: '3s' }, 'hang has no such option'],
    [{ fault: 'hang', times: 0 }, 'times: expected a count from 1 up'],
    [{ fault: 'hang', probability: 30 }, 'probability: expected a chance'],
    [{ fault: 'hang', match: { transaction: 'x' } }, 'Did you mean "transactionId"?'],
    [{ fault: 'hang', match: { key: 7 } }, 'Quote it'],
    [{}, 'fault: missing'],
    [undefined, 'missing'],
    ['{"fault":', 'not valid JSON'],
  ])('refuses the rule %j, and arms nothing', async (rule, cause) => {
    const sim = await simulator();
    const { json } = await sim.control('POST', '/faults', rule);
    expect(json).toMatchObject({ status: 400, code: 'invalid_request', detail: expect.stringContaining(cause) });
    expect(await sim.faults()).toEqual([]);
  });

  test('reads our own names in any case and with either joiner', async () => {
    const sim = await simulator();
    const rule = { Fault: 'Contention', retry_after_as: 'DATE', TIMES: 'Always', match: { transaction_id: 'Tx_1' } };
    const { json } = await sim.control('POST', '/faults', rule);
    expect(json).toMatchObject({
      fault: 'contention',
      retryAfterAs: 'date',
      times: 'always',
      match: { transactionId: 'Tx_1' },
    });
  });
});

describe('/scenario', () => {
  test('arms a bundled scenario by name', async () => {
    const sim = await simulator();
    expect((await sim.control('POST', '/scenario', { name: 'Settled_500' })).status).toBe(201);
    expect([(await sim.create({ key: 'k' })).status, await sim.units()]).toEqual([500, 1]);
  });

  test('arms an inline scenario, with its seed and settings, in that workspace alone', async () => {
    const sim = await simulator();
    const scenario = { seed: 9, settings: { retryAfter: '7s' }, faults: [{ fault: 'contention' }] };
    expect((await sim.control('POST', '/scenario?workspace=a', scenario)).json.seed).toBe(9);
    expect((await sim.create({ key: 'k', credential: 'sim_test_a' })).headers['retry-after']).toBe('7');
    expect([await sim.faults(), (await sim.settings()).retryAfter]).toEqual([[], '2s']);
  });

  test.each([
    [{ name: '../package.json' }, 'unknown scenario'],
    [{ name: 'scenarios/hang.yaml' }, 'unknown scenario'],
    [{ name: 'slow-response' }, 'is a fault, not a scenario'],
    [{ settings: { retryAfter: '7s' }, faults: ['hang', 'hnag'] }, 'faults[1].fault'],
    [{ settings: { retryAfter: '7s' }, faults: Array(1001).fill('hang') }, '1000 rules'],
  ])('takes no path, and arms nothing of a scenario that is refused: %#', async (scenario, cause) => {
    const sim = await simulator();
    expect((await sim.control('POST', '/scenario', scenario)).json.detail).toContain(cause);
    expect([await sim.faults(), (await sim.settings()).retryAfter]).toEqual([[], '2s']);
  });
});

test("A15: /settings has the defaults, and start-up settings are each workspace's", async () => {
  const sim = await simulator({ settings: { journalLimit: 5 } });
  expect((await sim.control('GET', '/settings?workspace=new')).json).toEqual({
    economicFields: ['descriptor', 'amount', 'currency', 'date', 'country', 'mcc'],
    engineBound: '10s',
    keyWaitBound: '5s',
    contentionBound: '2s',
    settlementBound: '10s',
    retryAfter: '2s',
    journalLimit: 5,
  });
  await sim.control('PATCH', '/settings?workspace=*', { engineBound: '1s' });
  for (const name of ['new', 'newer']) expect((await sim.workspace(name).settings()).engineBound).toBe('1s');
});

test('/clock advances one workspace or all, and is never turned back', async () => {
  const sim = await simulator();
  const before = Date.now();
  const { json } = await sim.control('POST', '/clock', { advance: '25h' });
  expect(Date.parse(json.now)).toBeGreaterThanOrEqual(before + 25 * 3_600_000);
  expect((await sim.control('POST', '/clock', { advance: '-1h' })).status).toBe(400);
  await sim.control('POST', '/clock?workspace=*', { advance: '1h' });
  const hours = async (name) => (await sim.control('GET', `/clock?workspace=${name}`)).json.offsetMs / 3_600_000;
  expect([await hours('default'), await hours('future')]).toEqual([26, 1]);
});

describe('lists', () => {
  test.each([
    ['attempts', 'attempts'],
    ['ledger', 'charges'],
    ['keys', 'keys'],
    ['transactions', 'transactions'],
  ])('/%s takes limit and offset, and gives its total', async (route, list) => {
    const sim = await simulator();
    for (const name of ['c', 'a', 'd', 'b']) await sim.create({ key: name, id: name });
    const { json } = await sim.control('GET', `/${route}?limit=2&offset=1`);
    expect([json.total, ...json[list].map((item) => item.key ?? item.transactionId)]).toEqual([4, 'a', 'd']);
  });

  test("attempts and the ledger filter by match's fields", async () => {
    const sim = await simulator();
    for (const id of ['mine-1', 'theirs-1', 'mine-2']) await sim.create({ id });
    expect((await sim.control('GET', '/ledger?transactionId=mine-*&limit=1')).json).toMatchObject({
      units: 2,
      total: 2,
    });
    expect((await sim.control('GET', '/attempts?transactionId=theirs-*')).json.total).toBe(1);
  });

  test('the journal says how many attempts it has dropped, and the bill keeps them', async () => {
    const sim = await simulator({ settings: { journalLimit: 2 } });
    for (const key of ['a', 'b', 'c', 'd', 'e']) await sim.create({ key });
    const { json } = await sim.control('GET', '/attempts?count=5');
    expect(json).toMatchObject({ dropped: 3, attempts: [{ key: 'd' }, { key: 'e' }] });
    expect(await sim.units()).toBe(5);
  });

  test('?count answers once that many have finished, else 408', async () => {
    const sim = await simulator();
    const waiting = sim.control('GET', '/attempts?count=1&wait=30s');
    await sim.create({ key: 'k' });
    expect((await waiting).json.attempts).toHaveLength(1);
    expect((await sim.control('GET', '/attempts?count=2&wait=10ms')).json).toMatchObject({
      status: 408,
      detail: expect.stringContaining('1 of 2'),
    });
  });
});

describe('/reset', () => {
  test("clears one workspace's data, clock, settings, journal and own rules. A * rule counts anew", async () => {
    const sim = await simulator({ faults: ['settled-500'] });
    await sim.create({ key: 'k', id: 'tx' });
    await sim.create({ key: 'k', credential: 'sim_test_other' });
    await Promise.all([sim.inject('hang'), sim.advanceClock('1h'), sim.settings({ retryAfter: '9s' })]);
    await sim.control('POST', '/reset');
    expect([await sim.units(), await sim.keys(), await sim.transactions(), await sim.attempts()]).toEqual([
      0,
      [],
      [],
      [],
    ]);
    expect([(await sim.control('GET', '/clock')).json.offsetMs, (await sim.settings()).retryAfter]).toEqual([0, '2s']);
    expect(await sim.faults()).toMatchObject([{ fault: 'settled-500', fired: 0 }]);
    expect(await sim.units('other')).toBe(1);
    await sim.control('POST', '/reset?workspace=*');
    expect(await sim.units('*')).toBe(0);
  });

  test('cuts the attempts in flight, which never settle', async () => {
    const sim = await simulator({ settings: { keyWaitBound: '1h' } });
    const hold = await sim.inject('hold', { at: 'settlement' });
    await sim.inject('hang', { match: { key: 'hung' } });
    const answers = [];
    for (const key of ['k', 'k', 'hung']) await sim.waitForAttempts(answers.push(sim.create({ key })), { wait: '30s' });
    await Promise.all([hold.release(), sim.reset()]);
    expect((await Promise.all(answers)).map(({ ending }) => ending)).toEqual(Array(3).fill('dead-connection'));
    expect([await sim.units(), await sim.keys()]).toEqual([0, []]);
    expect((await sim.create({ key: 'k' })).status).toBe(200);
  });

  test('refuses a workspace given in the body, where it would be ignored', async () => {
    const sim = await simulator();
    await sim.create({ key: 'k' });
    expect([(await sim.control('POST', '/reset', { workspace: 'a' })).status, await sim.units()]).toEqual([400, 1]);
  });
});

test.each([
  ['GET', '/ledgre', 404, 'Did you mean "/ledger"?'],
  ['PUT', '/faults', 405, 'POST, GET, DELETE'],
  ['GET', '/ledger?workspce=a', 400, 'Did you mean "workspace"?'],
  ['GET', '/ledger?workspace=a/b', 400, 'is no workspace'],
  ['GET', '/keys?limit=-1', 400, 'limit: expected a whole number'],
])("%s %s gets %i in the Merchant API's shape", async (method, path, status, cause) => {
  const sim = await simulator();
  const { json } = await sim.control(method, path);
  expect(Object.keys(json)).toEqual(['type', 'title', 'status', 'code', 'detail', 'request_id']);
  expect(json).toMatchObject({ status, detail: expect.stringContaining(cause) });
});

test('faults never touch the control API', async () => {
  const sim = await simulator({ faults: [{ fault: 'drop-request', times: 'always' }] });
  expect((await sim.control('GET', '/faults')).json.faults).toMatchObject([{ fired: 0 }]);
});

test('every route in the OpenAPI document is served, and its rule schema lists the faults', async () => {
  const sim = await simulator();
  const { paths } = (await sim.control('GET', '/openapi.json')).json;
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of Object.keys(methods)) {
      const { json } = await sim.control(method.toUpperCase(), path.replace('{id}', 'none'));
      expect(json.code ?? '').not.toMatch(/route_not_found|method_not_allowed|simulator_error/);
    }
  }
  expect(JSON.stringify(paths['/faults'].post.requestBody)).toContain('"settled-500"');
});
