import type { CheckResult } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { groupBy } from '../common/lists.ts';
import type { Finding } from '../findings/finding.ts';
import { groupFindings } from '../findings/finding-groups.ts';
import type { Report } from '../findings/journal-report.ts';
import { strayNotes } from '../findings/phrases.ts';
import { tally, waivedNotes } from '../findings/report-lines.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { Verdict } from '../judge/verdict.ts';

/** What the page and the Markdown show of a `check`, a `fuzz` or a `report`. */
export interface RunRecord extends Pick<CheckResult, 'verdict' | 'isComplete' | 'untried' | 'skipFlag'> {
  /** Such as `noryo-sim check`. */
  title: string;
  /** The client's config or program, or the workspace. */
  subject: string;
  /** The verdict in a sentence or two. */
  summary: string;
  /** The bad input that cut the run short. */
  error: string | null;
  /** Only for `fuzz`. */
  search: Search | null;
  trials: TrialRecord[];
  skipped: { name: string; reason: string }[];
}

/** What `fuzz` tried. */
export interface Search {
  sentences: string[];
  sequences: { name: string; faults: string; verdict: Verdict; durationMs: number }[];
}

/** How to run a trial again, without what the client was run with. If the line is not whole, it is what to add to one's own. */
export interface SafeRerun {
  line: string;
  isWhole: boolean;
}

export function rerunHeading({ isWhole }: SafeRerun): string {
  return isWhole
    ? 'Run it again'
    : 'To run it again, give your own check command this, in place of any --suite or --scenario';
}

export interface TrialRecord extends Pick<TrialResult, 'doubts' | 'notes' | 'events' | 'units' | 'printed'> {
  /** Null for a report, which has no trials and is recorded as one. */
  name: string | null;
  verdict: Verdict;
  /** What it does, in a sentence or two. */
  about: string | null;
  findings: Finding[];
  waived: Finding[];
  attempts: readonly Attempt[];
  /** Of a long journal, `attempts` may be only those that can be shown. */
  attemptCount: number;
  durationMs: number | null;
  rerun: SafeRerun | null;
}

export function recordOfCheck(
  { verdict, isComplete, error, untried, skipFlag, results, skipped }: CheckResult,
  heading: Pick<RunRecord, 'title' | 'subject' | 'summary' | 'search'>,
  rerun: (result: TrialResult) => SafeRerun | null,
): RunRecord {
  return {
    ...heading,
    verdict,
    isComplete,
    error: error?.message ?? null,
    untried,
    skipFlag,
    trials: results.map((result) => ({
      ...result,
      name: result.trial.name,
      about: result.trial.about,
      attemptCount: result.attempts.length,
      rerun: rerun(result),
    })),
    skipped: skipped.map(({ trial, reason }) => ({ name: trial.name, reason })),
  };
}

export function recordOfReport(report: Report, attempts: readonly Attempt[], workspace: string): RunRecord {
  const notes = strayNotes(report.strays);
  // More may have arrived since the report was made.
  const attemptCount = Math.max(report.attemptCount, attempts.length);
  return {
    title: 'noryo-sim report',
    subject: workspace === '*' ? 'every workspace' : `workspace ${workspace}`,
    summary: `${tally(report)}.`,
    verdict: report.verdict,
    isComplete: true,
    error: null,
    search: null,
    untried: [],
    skipFlag: null,
    skipped: [],
    trials: [
      {
        ...report,
        name: null,
        about: null,
        attempts,
        attemptCount,
        notes,
        events: [],
        printed: [],
        durationMs: null,
        rerun: null,
      },
    ],
  };
}

/** Returns the function that says which trial a finding is from. */
export function trialFinder<Trial extends { findings: Finding[] }>(trials: Trial[]): (finding: Finding) => Trial {
  const byFinding = new Map(trials.flatMap((trial) => trial.findings.map((finding) => [finding, trial] as const)));
  return (finding) => byFinding.get(finding) as Trial;
}

export const MARKS = { pass: '✓', fail: '✗', inconclusive: '?', error: '✗', warning: '!', skipped: '–' };

/** For a trial's row. */
export function mistakesOf({ findings, waived }: TrialRecord): string {
  const names = (some: Finding[]): string[] => groupFindings(some).map(({ mistake }) => mistake);
  return [...names(findings), ...names(waived).map((mistake) => `${mistake} (waived)`)].join(', ');
}

export const INCOMPLETE = 'The run was cut short, so this covers only the trials that had ended.';

/** What was waived, the doubts and the notes, each once, with the trials that it is about. */
export function remarksOf({ trials, error, skipFlag }: RunRecord): { label: string; text: string }[] {
  const remarks = (kind: string, textsOf: (trial: TrialRecord) => string[]): { label: string; text: string }[] => {
    const all = trials.flatMap((trial) => textsOf(trial).map((text) => ({ text, name: trial.name })));
    return [...groupBy(all, ({ text }) => text)].map(([text, alike]) => {
      const names = alike.flatMap(({ name }) => name ?? []).join(', ');
      return { label: names ? `${kind} about ${names}` : kind, text };
    });
  };
  return [
    ...(error ? [{ label: 'Error', text: error }] : []),
    ...waivedNotes(trials).map((text) => ({ label: 'Waived', text })),
    ...remarks('Doubt', ({ doubts }) => doubts),
    ...(skipFlag ? [{ label: 'To accept what proved nothing', text: skipFlag }] : []),
    ...remarks('Note', ({ notes }) => notes),
  ];
}
