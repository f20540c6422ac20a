import type { Match } from '../faults/match.ts';
import { requireName } from '../input/names.ts';
import type { Attempt } from '../journal/attempt.ts';
import { describeUnits } from '../journal/describe.ts';
import { timeline } from '../journal/timeline.ts';
import { MISTAKE_NAMES, type MistakeName } from '../judge/list.ts';
import { explainReport } from './explain-report.ts';
import type { ReportOptions, Simulator } from './simulator.ts';

interface MatcherResult {
  pass: boolean;
  message(): string;
  actual?: unknown;
  expected?: unknown;
}

export const matchers = {
  async toPassVerification(sim: Simulator, options?: ReportOptions): Promise<MatcherResult> {
    const report = await checked(sim).report(options);
    const explanation = await explainReport(sim, report, options);
    return { pass: report.verdict === 'pass', message: () => explanation };
  },

  async toHaveFinding(sim: Simulator, mistake: MistakeName, options?: ReportOptions): Promise<MatcherResult> {
    const name = requireName('mistake', mistake, MISTAKE_NAMES);
    const report = await checked(sim).report(options);
    const pass = report.findings.some((finding) => finding.mistake === name);
    const explanation = await explainReport(sim, report, options);
    return { pass, message: () => `expected ${pass ? 'no' : 'a'} finding of ${name}\n\n${explanation}` };
  },

  async toHaveBilled(sim: Simulator, units: number, match?: Match): Promise<MatcherResult> {
    const actual = (await checked(sim).ledger({ ...match, limit: 0 })).units;
    return result(`bill ${describeUnits(units)}`, units, actual, await sim.attempts(match));
  },

  async toHaveAttempts(sim: Simulator, count: number, match?: Match): Promise<MatcherResult> {
    const attempts = await everyAttempt(sim, match);
    return result(`have ${count} attempts`, count, attempts.length, attempts);
  },

  async toHaveAnswered(sim: Simulator, statuses: (number | null)[], match?: Match): Promise<MatcherResult> {
    const attempts = await everyAttempt(sim, match);
    const actual = attempts.map(({ clientSaw }) => (clientSaw?.outcome === 'answer' ? clientSaw.status : null));
    return result(`answer ${JSON.stringify(statuses)}`, statuses, actual, attempts);
  },
};

function checked(sim: Simulator): Simulator {
  if (typeof sim?.ledger === 'function') return sim;
  throw new TypeError('this matcher takes a simulator, as in: await expect(sim).toHaveBilled(1)');
}

/** Throws if some are missing: a result drawn from a part of the journal would be wrong either way round. */
async function everyAttempt(sim: Simulator, match?: Match): Promise<Attempt[]> {
  const { attempts, dropped } = await checked(sim).journal(match);
  if (dropped > 0) throw new Error(`the journal has dropped ${dropped} attempts. Raise the journalLimit setting.`);
  return attempts;
}

function result(claim: string, expected: unknown, actual: unknown, attempts: Attempt[]): MatcherResult {
  const pass = JSON.stringify(actual) === JSON.stringify(expected);
  const headline = pass
    ? `expected the simulator not to ${claim}`
    : `expected the simulator to ${claim}, got ${JSON.stringify(actual)}`;
  return { pass, actual, expected, message: () => [headline, '', ...timeline(attempts)].join('\n') };
}
