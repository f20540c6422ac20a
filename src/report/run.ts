// What a `check`, a `fuzz` or a running simulator has to report, before it is decided who reads it.
import type { CheckResult } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import type { Report } from '../judge/findings/journal-report.ts';
import { strayNotes } from '../judge/findings/phrases.ts';
import { tally } from '../judge/findings/report-lines.ts';
import type { Verdict } from '../judge/verdict.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { checkSummary } from './check-summary.ts';

export interface RunRecord extends Pick<CheckResult, 'verdict' | 'isComplete' | 'untried' | 'skipFlag' | 'error'> {
  /** Such as `noryo-sim check`. */
  title: string;
  /** The config's name, or the workspace. */
  subject: string | null;
  /** The verdict in a few sentences. */
  summary: string;
  /** The hosts that the client was kept from calling. */
  refusedHosts: string[];
  /** Only for `fuzz`. */
  search: Search | null;
  trials: TrialRecord[];
  skipped: { name: string; reason: string }[];
}

/** What `fuzz` tried. */
export interface Search {
  tried: string;
  faults: string[];
  sequences: { name: string; faults: string; verdict: Verdict; durationMs: number }[];
}

/** How to run a trial again. */
export interface Rerun {
  /** What to add to one's own command. */
  flags: string;
  /** Where to add it, and what else the command must have. */
  hint: string;
}

type Judged = 'verdict' | 'findings' | 'waived' | 'doubts' | 'notes' | 'units';

export interface TrialRecord
  extends Pick<TrialResult, Judged | 'events' | 'printed' | 'economicFields'>,
    Partial<Pick<TrialResult, 'answers' | 'writes' | 'exitCode' | 'durationMs' | 'seed' | 'rowCount'>> {
  /** Null for a running simulator, which is recorded as one trial. */
  name: string | null;
  /** What it does, in a sentence or two. */
  about: string | null;
  attempts: readonly Attempt[];
  /** Of a long journal, `attempts` may be only those that can be shown. */
  attemptCount: number;
  rerun: Rerun | null;
}

export function recordOfCheck(
  outcome: CheckResult,
  given: Partial<Pick<RunRecord, 'title' | 'subject' | 'summary' | 'search' | 'refusedHosts'>> = {},
  rerunOf: (result: TrialResult) => Rerun | null = () => null,
): RunRecord {
  const { verdict, isComplete, error, untried, skipFlag, results, skipped } = outcome;
  return {
    ...{ title: 'noryo-sim check', subject: null, summary: checkSummary(outcome), search: null, refusedHosts: [] },
    ...{ verdict, isComplete, error, untried, skipFlag },
    ...given,
    trials: results.map((result) => ({
      ...result,
      name: result.trial.name,
      about: result.trial.about,
      attemptCount: result.attempts.length,
      rerun: rerunOf(result),
    })),
    skipped: skipped.map(({ trial, reason }) => ({ name: trial.name, reason })),
  };
}

export function recordOfJournal(
  report: Report,
  attempts: readonly Attempt[],
  { workspace, economicFields }: { workspace: string; economicFields: string[] },
): RunRecord {
  // More may have arrived since the report was made.
  const attemptCount = Math.max(report.attemptCount, attempts.length);
  const unrun = { name: null, about: null, events: [], printed: [], rerun: null };
  return {
    title: 'noryo-sim report',
    subject: workspace === '*' ? 'every workspace' : `workspace ${workspace}`,
    summary: `${tally(report)}.`,
    verdict: report.verdict,
    ...{ isComplete: true, error: null, search: null, untried: [], skipFlag: null, skipped: [], refusedHosts: [] },
    trials: [{ ...report, ...unrun, attempts, attemptCount, economicFields, notes: strayNotes(report.strays) }],
  };
}
