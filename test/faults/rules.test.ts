import { describe, expect, test } from 'vitest';
import { simulator } from '../support/simulator.ts';

const fresh = (count) => Array.from({ length: count }, (_, index) => ({ key: `k${index}`, id: `tx${index}` }));

/** The faults that each call met, joined by +. */
async function faultsMet(faults, calls, options) {
  const sim = await simulator({ faults, ...options });
  for (const call of calls) await sim.create(call);
  return (await sim.attempts()).map((attempt) => attempt.faults.join('+'));
}

describe('a script', () => {
  test('hits one attempt for each use, in order', async () => {
    const faults = ['engine-error', { fault: 'contention', times: 2 }, 'drop-response'];
    expect(await faultsMet(faults, Array(5).fill({ key: 'k' }))).toEqual([
      'engine-error',
      'contention',
      'contention',
      'drop-response',
      '',
    ]);
  });

  test('lets skipped attempts pass on to the next rule', async () => {
    const faults = [{ fault: 'engine-error', skip: 2 }, 'contention'];
    expect(await faultsMet(faults, fresh(4))).toEqual(['contention', '', 'engine-error', '']);
  });

  test('takes a use back from an attempt that skips its point, which claims the next rule still ahead', async () => {
    const faults = ['settled-500', 'engine-error', 'contention', 'gateway-error'];
    const calls = [{ key: 'k' }, { key: 'k' }, {}, { key: 'other' }];
    expect(await faultsMet(faults, calls)).toEqual(['settled-500', 'gateway-error', '', 'engine-error']);
  });

  test('takes a use back when the weather ends the attempt first', async () => {
    const weather = { fault: 'drop-request', times: 'always', match: { key: 'k0' } };
    expect(await faultsMet(['settled-500', weather], fresh(2))).toEqual(['drop-request', 'settled-500']);
  });

  test('never gives one use to two concurrent attempts', async () => {
    const sim = await simulator({
      faults: [
        { fault: 'hold', times: 'always' },
        { fault: 'unsettled-500', times: 3 },
      ],
    });
    const answers = Promise.all(fresh(20).map(sim.create));
    await sim.waitForAttempts(20, { wait: '30s' });
    await sim.control('POST', '/faults/rule_1/release');
    expect((await answers).filter(({ status }) => status === 500)).toHaveLength(3);
  });

  test('does not fire a rule that was removed after the attempt claimed it', async () => {
    const sim = await simulator();
    const hold = await sim.inject('hold', { times: 'always' });
    const failure = await sim.inject('unsettled-500');
    const answer = sim.create({ key: 'k' });
    await sim.waitForAttempts(1, { wait: '30s' });
    await failure.remove();
    await hold.remove();
    expect((await answer).status).toBe(200);
  });

  test('counts apart for each transaction id, else each key, with per: operation', async () => {
    const calls = [{ id: 'a', key: 'k1' }, { id: 'b' }, { id: 'a', key: 'k2' }, { key: 'a' }, { key: 'a' }];
    const met = await faultsMet([{ fault: 'engine-error', per: 'operation' }], calls);
    expect(met.map(Boolean)).toEqual([true, true, false, true, false]);
  });
});

describe('the weather', () => {
  test('applies besides the script', async () => {
    const faults = [
      { fault: 'gateway-error', times: 'always', skip: 1 },
      { fault: 'engine-error', times: 2 },
    ];
    expect(await faultsMet(faults, fresh(3))).toEqual(['engine-error', 'engine-error+gateway-error', 'gateway-error']);
  });

  test('comes after the counted rule at one point, and the first failure wins', async () => {
    const faults = [{ fault: 'contention', times: 'always' }, 'settled-500'];
    expect(await faultsMet(faults, fresh(2))).toEqual(['settled-500', 'contention']);
  });

  test("adds its delays to the script's, against the point's bound", async () => {
    const faults = [
      { fault: 'slow-engine', delay: '20ms', times: 'always' },
      { fault: 'slow-engine', delay: '20ms' },
    ];
    const sim = await simulator({ faults, settings: { engineBound: '30ms' } });
    expect([(await sim.create({ key: 'k' })).status, (await sim.create({ key: 'k' })).status]).toEqual([503, 200]);
  });
});

test.each([
  [{ key: 'k1' }, [1]],
  [{ key: 'K1' }, []],
  [{ key: 'k.' }, []],
  [{ transactionId: '*2' }, [2]],
  [{ descriptor: '*blue  bottle*' }, [0, 1, 2]],
  [{ descriptor: 'BLUE*' }, []],
  [{ key: 'k*', transactionId: 'tx0', route: 'create' }, [0]],
  [{ route: 'refresh' }, []],
])('match %j hits the attempts %j', async (match, hit) => {
  const met = await faultsMet([{ fault: 'engine-error', times: 'always', match }], fresh(3));
  expect(met.flatMap((fault, index) => (fault ? index : []))).toEqual(hit);
});

test('a refresh is matched by the transaction that it refreshes', async () => {
  const sim = await simulator({
    faults: [{ fault: 'engine-error', match: { route: 'refresh', transactionId: 'tx' } }],
  });
  const { json } = await sim.create({ id: 'tx' });
  expect((await sim.refresh(json.id, { key: 'r' })).status).toBe(503);
});

describe('chance', () => {
  const half = [{ fault: 'engine-error', probability: '50%' }];

  test('probability 0 never fires, 1 always does, and times still ends it', async () => {
    const count = async (rule) =>
      (await faultsMet([{ fault: 'engine-error', ...rule }], fresh(20))).filter(Boolean).length;
    expect([
      await count({ probability: 0 }),
      await count({ probability: 1 }),
      await count({ probability: 0.9, times: 2 }),
    ]).toEqual([0, 20, 2]);
  });

  test.each([
    ['transaction ids', () => fresh(40)],
    ['random keys alone', () => Array.from({ length: 40 }, () => ({ key: crypto.randomUUID() }))],
  ])('with %s the same seed gives the same faults, and another gives others', async (_calls, calls) => {
    const met = await faultsMet(half, calls(), { seed: 7 });
    expect(met.filter(Boolean).length).toSatisfy((count) => count > 10 && count < 30);
    expect(await faultsMet(half, calls(), { seed: 7 })).toEqual(met);
    expect(await faultsMet(half, calls(), { seed: 8 })).not.toEqual(met);
  });

  test('a transaction meets the same faults in whatever order it arrives', async () => {
    expect((await faultsMet(half, fresh(30).reverse())).reverse()).toEqual(await faultsMet(half, fresh(30)));
  });

  test('each attempt of an operation, and each rule, has its own draw', async () => {
    const faults = ['slow-request', 'slow-response'].map((fault) => ({ fault, delay: '0ms', probability: 0.5 }));
    expect(new Set(await faultsMet(faults, Array(40).fill({ id: 'tx' }))).size).toBe(4);
  });

  test('a delay is drawn from its range', async () => {
    const faults = [{ fault: 'slow-engine', delay: '0ms..4ms', times: 'always' }];
    const sim = await simulator({ faults, settings: { engineBound: '2ms' } });
    const answers = await Promise.all(fresh(20).map(sim.create));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 503]));
  });
});

test('a * rule counts for itself in each workspace, present or future, across both environments', async () => {
  const sim = await simulator({ faults: ['engine-error'] });
  const statuses = [];
  for (const credential of ['sim_test_a', 'sim_live_a', 'sim_live_b'])
    statuses.push((await sim.create({ key: 'k', credential })).status);
  expect(statuses).toEqual([503, 200, 503]);
  expect(await sim.workspace('*').faults()).toMatchObject([{ workspace: '*', fired: 2 }]);
  expect(await sim.faults()).toMatchObject([{ fired: 0, left: 1 }]);
});
