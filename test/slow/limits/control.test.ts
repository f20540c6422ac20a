import { expect, test } from 'vitest';
import { CREATE } from '../../support/simulator.ts';
import { capped, filled, MIB } from './capped.ts';

const rules = (count, rule = 'engine-partial') => ({ faults: Array(count).fill(rule) });
const limit = (figure) => ({ status: 400, code: 'simulator_limit', detail: expect.stringContaining(figure) });
const inWorkspace = (index) => ({ path: CREATE, headers: { Authorization: `Bearer sim_test_w${index}` }, body: '{}' });

test('a pattern may have 1,000 characters, and the worst of them stall nothing', async () => {
  const { control, create } = await capped();
  const arm = (count, descriptor) =>
    control('POST', '/scenario', rules(count, { fault: 'hang', match: { descriptor } }));
  expect((await arm(1, 'a'.repeat(1001))).json.detail).toContain('1000 characters');
  expect((await arm(500, `${'*a'.repeat(499)}*b`)).status).toBe(201);
  expect((await arm(500, `*ab${'a'.repeat(996)}*`)).status).toBe(201);

  expect((await create({ key: 'k1', fields: { descriptor: 'a'.repeat(1000) } })).status).toBe(200);
  expect((await create({ key: 'k2', fields: { descriptor: 'a'.repeat(1_000_000) } })).status).toBe(400);
});

test('a workspace takes 1,000 rules, and a scenario that does not fit arms none', async () => {
  const { control } = await capped();
  expect((await control('POST', '/scenario', rules(999))).status).toBe(201);
  expect((await control('POST', '/scenario', rules(2))).json).toMatchObject(limit('1000'));
  expect((await control('POST', '/faults', { fault: 'hang' })).status).toBe(201);
  expect((await control('POST', '/faults?workspace=*', { fault: 'hang' })).json).toMatchObject(limit('1000'));
  expect((await control('GET', '/faults?workspace=*&limit=0')).json.total).toBe(1000);
});

test('there may be 10,000 workspaces with 20 rules each, and a reset makes room', async () => {
  const { control, create, flood } = await capped();
  await control('POST', '/scenario?workspace=*', rules(20));
  await flood(9999, inWorkspace);
  const newcomer = { key: 'k', credential: 'sim_test_newcomer' };
  expect((await create(newcomer)).json).toMatchObject(limit('10000 workspaces'));
  expect((await control('POST', '/scenario?workspace=*', rules(980))).json).toMatchObject(limit('200000 rules'));
  expect((await create({ key: 'k' })).status).toBe(200);

  await control('POST', '/reset?workspace=w0');
  expect((await create(newcomer)).status).toBe(200);
});

test('a * rule counts once for each workspace, until it is disarmed', async () => {
  const { control, create, flood } = await capped();
  await control('POST', '/scenario?workspace=*', rules(1000));
  await flood(199, inWorkspace);
  const newcomer = { key: 'k', credential: 'sim_test_newcomer' };
  expect((await create(newcomer)).json).toMatchObject(limit('200000 rules'));

  await control('DELETE', '/faults?workspace=w0');
  expect((await create(newcomer)).status).toBe(200);
});

test('a huge or deep body gets a short refusal', async () => {
  const { control } = await capped();
  const oversized = await control('POST', '/faults', ' '.repeat(MIB + 1), { headers: { Connection: 'keep-alive' } });
  expect(oversized.status).toBe(413);

  const deep = `${'['.repeat(500_000)}${']'.repeat(500_000)}`;
  const calls = [
    ['POST', '/faults', deep],
    ['POST', '/faults', filled('', '{"match":')],
    ['POST', '/faults', `{"fault":"hang","match":{"key":${deep}}}`],
    ['POST', '/faults', filled('{"fault":"', 'x', '"}')],
    ['POST', '/faults', filled('{"', 'x', '":1}')],
    ['POST', '/faults', filled('{"fault":"hang","times":"', '1', 'x"}')],
    ['POST', '/faults', filled('{"fault":"hang","probability":"', ' ', 'x"}')],
    ['POST', '/faults', filled('"hang:match.descriptor=', 'a,', '"')],
    ['POST', '/clock', filled('{"advance":"', '1s', '"}')],
    ['POST', '/scenario', filled('{"name":"', 'x', '"}')],
  ];
  for (const call of calls) {
    const { status, body } = await control(...call);
    expect([status, body.length < 1000], call[2].slice(0, 40)).toEqual([400, true]);
  }
});

test('settings, durations and the clock have their limits', async () => {
  const { control } = await capped();
  const change = async (settings) => (await control('PATCH', '/settings', settings)).status;
  const names = (count) => Array.from({ length: count }, (_, index) => `field${index}`);
  expect(await change({ journalLimit: 1_000_000, economicFields: names(100), engineBound: '36500d' })).toBe(200);
  for (const settings of [{ journalLimit: 1_000_001 }, { economicFields: names(101) }, { engineBound: '36501d' }]) {
    expect(await change(settings)).toBe(400);
  }
  const advance = (duration) => control('POST', '/clock', { advance: duration });
  for (let century = 0; century < 10; century += 1) expect((await advance('36500d')).status).toBe(200);
  expect((await advance('1ms')).json.detail).toContain('1000 years');
});

test('1,000 hung connections leave the control API and other workspaces free', async () => {
  const { control, create, units } = await capped();
  await control('POST', '/faults', { fault: 'hang', times: 'always' });
  const hung = Array.from({ length: 1000 }, (_, index) => create({ key: `k${index}` }));
  const { json } = await control('GET', '/attempts?count=1000&wait=50s');
  expect(json.attempts.filter(({ state }) => state === 'hung')).toHaveLength(1000);
  expect(await units()).toBe(1000);
  expect((await create({ key: 'k', credential: 'sim_test_other' })).status).toBe(200);

  await control('POST', '/reset');
  expect(new Set((await Promise.all(hung)).map(({ ending }) => ending))).toEqual(new Set(['dead-connection']));
});
