import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MISTAKE_NAMES } from '../../src/judge/mistakes.ts';
import { connectSimulator } from '../../src/library/index.ts';
import '../../src/library/vitest.ts';
import { cli } from '../support/cli.ts';
import { simulator } from '../support/simulator.ts';

const BOTH = { key: 'k1', id: 'tx-1' };

async function afterChangedKey() {
  const sim = await simulator({ faults: ['settled-500'] });
  const answers = [await sim.create({ key: 'a' }), await sim.create({ key: 'b' })];
  return { sim, requestIds: answers.map(({ headers }) => headers['noryo-request-id']) };
}

test('the library, the control API and the command give one report', async () => {
  const { sim, requestIds } = await afterChangedKey();
  const report = await sim.report();
  expect(report).toMatchObject({ verdict: 'fail', units: 2, unfired: [] });
  expect(report.findings).toMatchObject([
    {
      mistake: 'billed-twice',
      severity: 'error',
      requestIds,
      units: 1,
      attempts: [{ noryoDid: 'settled' }, { clientSaw: '200 OK' }],
    },
    { mistake: 'one-identifier', severity: 'warning' },
  ]);
  expect((await sim.control('GET', '/report')).json).toEqual(report);
  expect(await (await connectSimulator(sim.url)).report({ allow: [] })).toEqual(report);
  expect(JSON.parse((await cli(['report', '--json', '--url', sim.url])).stdout)).toEqual(report);
});

test('allow waives a mistake, and strict fails on a warning', async () => {
  const { sim } = await afterChangedKey();
  const verdict = async (query) => (await sim.control('GET', `/report?${query}`)).json.verdict;
  expect(await verdict('allow=Billed_Twice')).toBe('pass');
  expect(await verdict('allow=billed-twice&strict=true')).toBe('fail');
  expect(await verdict('allow=billed-twice,one-identifier&strict=true')).toBe('pass');
  expect(await verdict('allow=billed-twice&allow=one-identifier&strict=true')).toBe('pass');
  await expect(sim.report({ allow: ['biled-twice'] })).rejects.toThrow('Did you mean "billed-twice"?');
});

test('the command exits by the verdict, and fits 80 columns', async () => {
  const { sim } = await afterChangedKey();
  const flags = [
    [],
    ['--allow', 'billed-twice'],
    ['--allow', 'billed-twice', '--strict'],
    ['--workspace', 'idle'],
    ['--wait', '5'],
  ];
  const results = await Promise.all(flags.map((given) => cli(['report', '--url', sim.url, ...given])));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 0, 1, 3, 2]);
  expect(results[0].stdout).toMatch(
    /billed-twice[\s\S]*billed twice[\s\S]*500 internal_error +settled[\s\S]*cost +1 unit[\s\S]*FAIL/,
  );
  expect(results[0].stdout.split('\n').filter((line) => line.length > 79)).toEqual([]);
});

test('list names the mistakes', async () => {
  const { mistakes } = JSON.parse((await cli(['list', '--json'])).stdout);
  expect(mistakes).toHaveLength(MISTAKE_NAMES.length);
  expect(mistakes).toContainEqual(
    expect.objectContaining({ name: 'result-missing', severity: 'error', checkOnly: true }),
  );
});

test('verify and the matchers explain a failure', async () => {
  const { sim, requestIds } = await afterChangedKey();
  const explanation = new RegExp(
    `billed-twice[^]*billed twice[^]*client saw +Noryo did[^]*fix: [^]*D8[^]*${requestIds[1]}`,
  );
  await expect(sim.verify()).rejects.toThrow(explanation);
  await expect(expect(sim).toPassVerification()).rejects.toThrow(explanation);
  await expect(sim).toPassVerification({ allow: ['billed-twice'] });
  await expect(sim).toHaveFinding('billed-twice');
  await expect(sim).not.toHaveFinding('retry-storm');
  await expect(expect(sim).not.toHaveFinding('retry-strom')).rejects.toThrow('unknown mistake');
});

test('with no attempt the verdict is inconclusive, and the wrong path is named', async () => {
  const sim = await simulator();
  await sim.send('/v1/enrichments');
  await expect(sim.verify()).rejects.toThrow(/inconclusive[\s\S]*No attempt[\s\S]*POST \/v1\/enrichments: wrong path/);
});

test.each([
  ['slow-engine:delay=1ms,times=2', 'inconclusive'],
  ['engine-error:times=always,match.key=other', 'inconclusive'],
  ['engine-error:per=operation,match.key=other', 'inconclusive'],
  ['engine-error:probability=0', 'pass'],
])('after one attempt under %s, the verdict is %s', async (rule, verdict) => {
  const sim = await simulator({ faults: [rule] });
  await sim.create(BOTH);
  expect(await sim.report()).toMatchObject({ verdict, unfired: verdict === 'pass' ? [] : [{ id: 'rule_1' }] });
});

test('a journal that has dropped attempts is inconclusive, and accuses nobody of what it forgot', async () => {
  const sim = await simulator({ faults: ['drop-response:skip=1'], settings: { journalLimit: 1 } });
  await sim.create(BOTH);
  await sim.create(BOTH);
  expect(await sim.report()).toMatchObject({
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringContaining('journalLimit')],
  });
});

test('a report waits for an attempt that its client has left, but not for ever for a held one', async () => {
  const sim = await simulator({ faults: ['hold'] });
  const answer = sim.create(BOTH);
  await sim.waitForAttempts(1);
  expect(await sim.report()).toMatchObject({
    verdict: 'inconclusive',
    doubts: [expect.stringContaining('not finished')],
  });
  const patient = sim.report({ wait: '1m' });
  await sim.disarm();
  await answer;
  expect((await patient).verdict).toBe('pass');

  await sim.inject('slow-engine', { delay: '1s' });
  await sim.create({ key: 'k2', id: 'tx-2', timeoutMs: 500 });
  expect(await sim.report()).toMatchObject({
    units: 2,
    doubts: [],
    findings: [{ mistake: 'never-retried', units: 1 }],
  });
});

test("a filter keeps another test's attempts, bill and rules out of a report", async () => {
  const sim = await simulator({ faults: ['settled-500:match.transactionId=theirs-*,times=2'] });
  await sim.create({ key: 'a', id: 'theirs-1', fields: { amount: '1' } });
  await sim.create({ key: 'b', id: 'ours-1' });
  expect(await sim.report({ transactionId: 'ours-*' })).toMatchObject({ verdict: 'pass', units: 1, attemptCount: 1 });
  expect(await sim.report({ transactionId: 'theirs-*' })).toMatchObject({ verdict: 'fail', unfired: [{ left: 1 }] });
});

test('no script of faults makes an error of a sound client', async () => {
  const sim = await simulator({ settings: { retryAfter: '0s' } });
  const fault = fc.constantFrom(
    ...'engine-error contention ambiguous-500 drop-request drop-response cut-body gateway-error refusal'.split(' '),
  );
  const row = fc.record({ hasKey: fc.boolean(), hasId: fc.boolean(), descriptor: fc.constantFrom('COFFEE', 'TEA') });
  async function enrich({ hasKey, hasId, descriptor }, index) {
    const call = {
      key: hasKey || !hasId ? `k${index}` : undefined,
      id: hasId ? `tx-${index}` : undefined,
      fields: { descriptor },
    };
    for (let attempt = 0; attempt < 3; attempt += 1) {
      const { ending, status } = await sim.create(call);
      if (ending === 'answer' && status < 500) return;
      await sleep(attempt * 5);
    }
  }
  const property = fc.asyncProperty(
    fc.array(fault, { maxLength: 10 }),
    fc.array(row, { minLength: 1, maxLength: 6 }),
    async (faults, rows) => {
      await sim.reset();
      await sim.scenario({ faults });
      await Promise.all(rows.map(enrich));
      expect((await sim.report()).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
