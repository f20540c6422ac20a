import { expect, test } from 'vitest';
import { trialReport } from '../../src/judge/findings/trial-report.ts';
import { historyOf } from '../../src/judge/history.ts';
import { judge } from '../../src/judge/judge.ts';
import { simulator } from '../support/simulator.ts';

async function attemptsOf(faults, ...calls) {
  const sim = await simulator({ faults });
  for (const call of calls) await sim.create(call);
  return sim.attempts();
}

function judged(attempts, baseline, run) {
  const runs = [{ attempts, exitCode: 0, stoppedBy: null, hung: [], runaway: [], durationMs: 30_000, ...run }];
  const { verdict, findings, doubts } = trialReport(judge(historyOf({ attempts, baseline, runs })), {
    allow: ['one-identifier'],
  });
  return { verdict, findings, doubts };
}

const row = (key, descriptor) => ({ key, fields: { descriptor } });

test('a wait at the default time limit is inconclusive, since a 60 s timeout is no mistake', async () => {
  const attempts = await attemptsOf(['drop-response'], row('a', 'A'));
  const judgement = judged(attempts, attempts, { stoppedBy: 'time-limit', exitCode: null, hung: attempts });
  expect(judgement).toEqual({
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringContaining('longer timeout')],
  });
});

test('a row billed twice is seen though the whole bill is under the baseline', async () => {
  const baseline = await attemptsOf([], row('a', 'A'), row('b', 'B'), row('c', 'C'));
  const { findings } = judged(await attemptsOf([], row('a', 'A'), row('z', 'A')), baseline);
  expect(findings).toMatchObject([{ mistake: 'billed-twice', units: 1 }, { mistake: 'false-success' }]);
});

test('inputs that differ from run to run are held to the whole bill alone', async () => {
  const baseline = await attemptsOf([], row('a', 'A'), row('b', 'B'));
  expect(judged(await attemptsOf([], row('a', 'X'), row('b', 'X')), baseline).verdict).toBe('pass');
  expect(judged(await attemptsOf([], row('a', 'X'), row('b', 'Y'), row('c', 'Z')), baseline).verdict).toBe('fail');
});

test('a service that had not finished when happy-path ended is not said to have paid twice', async () => {
  const baseline = await attemptsOf([], row('a', 'A'));
  const asService = async (...rows) => judged(await attemptsOf([], ...rows), baseline, { isService: true });
  expect(await asService(row('a', 'A'), row('b', 'B'))).toEqual({
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringMatching(/"B".*Raise --idle/)],
  });
  const twice = await asService(row('a', 'A'), row('z', 'A'), row('b', 'B'));
  expect(twice.findings).toMatchObject([{ mistake: 'billed-twice', units: 1 }]);
  expect((await asService(row('a', 'X'), row('b', 'Y'))).verdict).toBe('fail');
});

test('a command that fails over a refusal which no rule gave does not pass', async () => {
  const attempts = await attemptsOf([], { id: 'tx-1' }, { id: 'tx-1', fields: { date: 'today' } });
  const judgement = judged(attempts, attempts.slice(0, 1), { attempts: attempts.slice(1), exitCode: 1 });
  expect(judgement).toMatchObject({
    verdict: 'inconclusive',
    doubts: [expect.stringContaining('409 transaction_id_conflict')],
  });
});

test('a baseline with no 200 fails, and gives the reason for the refusal', async () => {
  const judgement = judged(await attemptsOf([], row('a', '')), null);
  expect(judgement).toMatchObject({ verdict: 'fail', doubts: [expect.stringContaining('descriptor is required')] });
});

test('a row that the baseline sends twice excuses its own twin, and no other row', async () => {
  const baseline = await attemptsOf([], row('a', 'A'), row('a', 'A'), row('b', 'B'));
  const attempts = await attemptsOf(
    ['refusal:times=always'],
    row('a', 'A'),
    row('a', 'A'),
    row('b', 'B'),
    row('b', 'B'),
  );
  expect(judged(attempts, baseline).findings).toMatchObject([
    { mistake: 'retried-refusal', attempts: [{ key: 'b' }, { key: 'b' }] },
  ]);
});

test('a retry in the baseline is no twin, and does not excuse a retried refusal', async () => {
  const twice = [row('a', 'A'), row('a', 'A')];
  const attempts = await attemptsOf(['refusal:times=always'], ...twice);
  const retried = await attemptsOf(['drop-response'], ...twice);
  expect(judged(attempts, retried).findings).toMatchObject([{ mistake: 'retried-refusal' }]);
  expect(judged(attempts, await attemptsOf([], ...twice)).findings).toEqual([]);
});
