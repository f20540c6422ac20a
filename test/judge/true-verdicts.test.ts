import { expect, onTestFinished, test } from 'vitest';
import { matchers } from '../../src/library/matchers.ts';
import { Controls } from '../../src/server/control/controls.ts';
import { startServer } from '../../src/server/http/start-server.ts';
import { client, simulator } from '../support/simulator.ts';

const BOTH = { key: 'k1', id: 'tx-1' };
const mistakesOf = async (sim) => (await sim.report()).findings.map(({ mistake }) => mistake);

test.each([
  ['under a new key', { key: 'k2' }, ['retried-refusal']],
  ['under a new key, with a new timestamp', { key: 'k2', fields: { sent_at: 2 } }, ['retried-refusal']],
  ['with its input put right', { key: 'k2', fields: { amount: '9.00' } }, []],
  ['under its right id', { key: 'k2', id: 'tx-2' }, []],
])('a conflict that is sent again %s', async (_title, change, mistakes) => {
  const sim = await simulator({ faults: ['refusal'] });
  await sim.create(BOTH);
  await sim.create({ ...BOTH, ...change });
  expect(await mistakesOf(sim)).toEqual(mistakes);
});

test('a new key cures a refusal that was about the key', async () => {
  const sim = await simulator();
  await sim.create({ key: 'k1', id: 'other', fields: { amount: '1.00' } });
  await sim.create(BOTH);
  await sim.create({ ...BOTH, key: 'k2' });
  expect(await mistakesOf(sim)).toEqual(['key-reused']);
});

test.each([
  ['contention:retryAfter=61s', []],
  ['rate-limit:retryAfter=1h,retryAfterAs=date', []],
  ['contention:retryAfter=60s', ['never-retried']],
  ['rate-limit', ['never-retried']],
])('stopping at %s', async (rule, mistakes) => {
  const sim = await simulator({ faults: [rule] });
  await sim.create(BOTH);
  expect(await mistakesOf(sim)).toEqual(mistakes);
});

/** The client gives up on an attempt that is held before `fault`, which then finds it gone. */
async function afterLeaving(fault) {
  const sim = await simulator();
  const rule = await sim.inject(fault);
  const hold = await sim.inject('hold', { at: 'engine', times: 'always' });
  const leaving = new AbortController();
  const call = {
    method: 'POST',
    headers: { 'Idempotency-Key': 'k1' },
    body: '{"descriptor":"LIDL","external_transaction_id":"a"}',
  };
  const sent = fetch(`${sim.url}/merchant/v1/enrichments`, { ...call, signal: leaving.signal }).catch(() => {});
  await sim.waitForAttempts(1);
  leaving.abort();
  await sent;
  await expect.poll(async () => (await sim.attempts())[0].clientSaw?.outcome).toBe('gave-up');
  await hold.remove();
  await sim.create({ key: 'k1', body: call.body });
  return { sim, rule, attempts: await sim.attempts() };
}

test.each(['cut-body', 'drop-response', 'gateway-error'])(
  '%s does not fire on a client that has left, and waits for the retry',
  async (fault) => {
    const { rule, attempts } = await afterLeaving(fault);
    expect(attempts.map(({ faults }) => faults)).toEqual([['hold'], [fault]]);
    expect(attempts[0].effects.at(-1)).toMatchObject({ fault, ruleId: rule.id, reached: false });
    expect(await rule.fired()).toBe(1);
  },
);

test.each([
  ['settled-500', 0],
  ['unsettled-500', 1],
])('%s that no client saw leaves the report inconclusive', async (fault, fired) => {
  const { sim, rule } = await afterLeaving(fault);
  expect(await rule.fired()).toBe(fired);
  expect(await sim.report()).toMatchObject({
    verdict: 'inconclusive',
    doubts: [expect.stringContaining('had already left')],
  });
});

test.each([
  ['engine-error', 'failed'],
  ['drop-response', 'failed'],
  ['refusal', 'refused'],
  ['cut-body', 'damaged'],
  ['stall-body', 'stalled'],
  ['slow-engine:delay=1ms', 'delayed'],
  ['engine-partial', 'altered'],
])('an attempt records %s with its rule, as %s', async (rule, effect) => {
  const sim = await simulator({ faults: [rule] });
  await sim.create({ ...BOTH, timeoutMs: effect === 'stalled' ? 300 : undefined });
  expect((await sim.waitForAttempts(1))[0].effects).toMatchObject([{ ruleId: 'rule_1', effect, reached: true }]);
});

test.each([
  [
    { match: { descriptor: 'UBER' } },
    'had the descriptor "UBER *TRIP". A pattern must match the whole text: try "*UBER*".',
  ],
  [{ match: { transactionId: 'tx-11', route: 'create' } }, 'had the transactionId "tx-1".'],
  [{ skip: 5 }, 'It skips 5, and 2 attempts matched.'],
])('a rule with %j that never fired is told what came closest', async (options, hint) => {
  const sim = await simulator();
  await sim.inject('settled-500', options);
  await sim.create({ key: 'a', id: 'other', fields: { descriptor: 'LIDL' } });
  await sim.create({ ...BOTH, fields: { descriptor: 'UBER *TRIP' } });
  expect((await sim.report()).doubts).toEqual([expect.stringContaining(hint)]);
});

test('after an error of our own, the report is inconclusive and blames no client', async () => {
  const server = await startServer();
  onTestFinished(server.close);
  server.simulation.store.addCharge = () => {
    throw new Error('a bug');
  };
  expect((await client(server).create(BOTH)).json.code).toBe('simulator_error');
  expect(new Controls(server.simulation, 'default').report()).toMatchObject({
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringContaining("the simulator's fault")],
  });
});

test('matchers wait for an attempt that is still running, and throw if it outlasts their wait', async () => {
  const sim = await simulator({ faults: ['slow-engine:delay=600ms'] });
  const slow = sim.create({ key: 'a' });
  await expect.poll(() => sim.attempts()).toHaveLength(1);
  await expect(matchers.toHaveBilled(sim, 0, { wait: '1ms' })).rejects.toThrow('still running');
  await sim.create({ key: 'b' });
  expect(await matchers.toHaveBilled(sim, 1)).toMatchObject({ pass: false, actual: 2 });
  await slow;
});

test('a matcher takes a held attempt as it stands', async () => {
  const sim = await simulator({ faults: ['hold'] });
  void sim.create(BOTH);
  await sim.waitForAttempts(1);
  expect((await matchers.toHaveBilled(sim, 0)).pass).toBe(true);
});

test('kill is refused where nobody runs the client, with a pointer to hold', async () => {
  await expect((await simulator()).inject('kill')).rejects.toThrow(/only in a scenario for check.*hold/);
  await expect(simulator({ faults: ['hold:at=billed'] })).rejects.toThrow(
    'hold takes one of: engine, settlement, delivery',
  );
});
