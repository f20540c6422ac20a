import { counted } from '../base/common/phrases.ts';
import { requireName } from '../base/input/names.ts';
import { strayNotes } from '../judge/findings/phrases.ts';
import { MISTAKE_NAMES, type MistakeName } from '../judge/mistakes.ts';
import { statusOf } from '../judge/what-client-knew.ts';
import { seedLine } from '../server/control/explain-report.ts';
import type { JournalView } from '../server/control/views.ts';
import type { Match } from '../simulator/faults/match.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { timeline } from '../simulator/journal/timeline.ts';
import { explain } from './explain.ts';
import type { ReportOptions, Simulator, WaitOptions } from './simulator.ts';

interface MatcherResult {
  pass: boolean;
  message(): string;
  actual?: unknown;
  expected?: unknown;
}

export const matchers = {
  async toPassVerification(sim: Simulator, options?: ReportOptions): Promise<MatcherResult> {
    const report = await checked(sim).report(options);
    const explanation = await explain(sim, report, options);
    return { pass: report.verdict === 'pass', message: () => explanation };
  },

  async toHaveFinding(sim: Simulator, mistake: MistakeName, options?: ReportOptions): Promise<MatcherResult> {
    const name = requireName('mistake', mistake, MISTAKE_NAMES);
    const report = await checked(sim).report(options);
    const pass = report.findings.some((finding) => finding.mistake === name);
    const explanation = await explain(sim, report, options);
    return { pass, message: () => `expected ${pass ? 'no' : 'a'} finding of ${name}\n\n${explanation}` };
  },

  async toHaveBilled(sim: Simulator, units: number, options?: WaitOptions): Promise<MatcherResult> {
    const { match, ...journal } = await journalAtRest(sim, options);
    refuseIfRunning(sim, journal, ({ noryoDid }) => noryoDid === null);
    const actual = (await sim.ledger({ ...match, limit: 0 })).units;
    return result(sim, `bill ${counted(units, 'unit')}`, units, actual, journal);
  },

  async toHaveAttempts(sim: Simulator, count: number, options?: WaitOptions): Promise<MatcherResult> {
    const journal = await wholeJournal(sim, options);
    return result(sim, `have ${count} attempts`, count, journal.attempts.length, journal);
  },

  async toHaveAnswered(sim: Simulator, statuses: (number | null)[], options?: WaitOptions): Promise<MatcherResult> {
    const journal = await wholeJournal(sim, options);
    refuseIfRunning(sim, journal, ({ clientSaw }) => clientSaw === null);
    const actual = journal.attempts.map(statusOf);
    return result(sim, `answer ${JSON.stringify(statuses)}`, statuses, actual, journal);
  },
};

/** The journal, after the wait that `verify()` makes. */
async function journalAtRest(sim: Simulator, options: WaitOptions = {}): Promise<JournalView & { match: Match }> {
  const { wait: _wait, ...match } = options;
  await checked(sim).report(options);
  return { ...(await sim.journal(match)), match };
}

/** Throws, so that `.not` fails too. Held attempts are allowed: they change nothing until the test releases them. */
function refuseIfRunning(sim: Simulator, journal: JournalView, mayChange: (attempt: Attempt) => boolean): void {
  if (!journal.attempts.some((attempt) => attempt.state === 'running' && mayChange(attempt))) return;
  const advice = "an attempt is still running, so the answer may yet change. Wait longer, as in { wait: '10s' }.";
  throw new Error(failure(sim, advice, journal));
}

function checked(sim: Simulator): Simulator {
  if (typeof sim?.ledger === 'function') return sim;
  throw new TypeError('this matcher takes a simulator, as in: await expect(sim).toHaveBilled(1)');
}

/** Throws if the journal has dropped attempts, since neither the matcher nor its `.not` could be trusted. */
async function wholeJournal(sim: Simulator, options?: WaitOptions): Promise<JournalView> {
  const journal = await journalAtRest(sim, options);
  const { dropped } = journal;
  if (dropped === 0) return journal;
  throw new Error(
    `the journal has dropped ${dropped} attempts. Raise the journalLimit setting.\n\n${seedLine(sim.seed)}`,
  );
}

function result(
  sim: Simulator,
  claim: string,
  expected: unknown,
  actual: unknown,
  journal: JournalView,
): MatcherResult {
  const pass = JSON.stringify(actual) === JSON.stringify(expected);
  const headline = pass
    ? `expected the simulator not to ${claim}`
    : `expected the simulator to ${claim}, got ${JSON.stringify(actual)}`;
  return { pass, actual, expected, message: () => failure(sim, headline, journal) };
}

export function failure(sim: Simulator, headline: string, { attempts, strays }: JournalView): string {
  return [headline, '', ...timeline(attempts), ...strayNotes(strays), '', seedLine(sim.seed)].join('\n');
}
