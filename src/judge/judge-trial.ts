import { endlesslyFailed } from './endless-failure.ts';
import { Evidence } from './evidence.ts';
import { type Finding, findingsOf } from './finding.ts';
import { JOURNAL_MISTAKES, type MistakeName, TRIAL_MISTAKES } from './list.ts';
import type { Mistake, Occurrence } from './mistake.ts';
import { apartFromCrashes, crashedAttempts } from './own-errors.ts';
import { compareResults } from './results/compare-results.ts';
import { stuckAttempt } from './stopped-run.ts';
import { shortfallOfBaseline, trialDoubts } from './trial-doubts.ts';
import type { ClientRun, TrialEvidence, TrialInput } from './trial-evidence.ts';
import { type Leniency, type Verdict, verdictOn } from './verdict.ts';
import { wasToldToWaitLong } from './what-client-knew.ts';
import { workOf } from './work.ts';

const LEFT_TO_A_QUEUE = 'If a queue or cron runs the command again when it fails, say so with --reruns.';

export interface Judgement {
  verdict: Verdict;
  findings: Finding[];
  /** Why the trial did not pass, where no finding says so. */
  doubts: string[];
}

/** The judge, with what `check` knows besides: the baseline, the processes, the time limit and the stored results. */
export function judgeTrial(input: TrialInput, leniency: Leniency): Judgement {
  const { attempts, runs, events, baseline, dropped, rules } = input;
  const endless = endlesslyFailed(attempts, rules);
  const mayStop = endless.size > 0 || input.isUntrusted || attempts.some(wasToldToWaitLong);
  const trial: TrialEvidence = { ...input, endless, mayStop, stored: compareResults(input) };
  const isWhole = dropped === 0 && crashedAttempts(attempts).length === 0;
  const evidence = new Evidence(attempts, {
    isOver: isWhole && endless.size === 0 && runs.every(showsItsRetries),
    baseline: baseline ?? [],
    events,
    queue: input.hasReruns ? 'declared' : runs.some((run) => run.isService || run.isSupervised) ? 'likely' : 'none',
  });
  const inJournal = findingsOf(
    JOURNAL_MISTAKES.map((mistake) => inTrial(mistake, input)),
    evidence,
    events,
  );
  const found = [
    ...apartFromCrashes(inJournal, attempts),
    ...(isWhole ? findingsOf(TRIAL_MISTAKES, trial, events) : []),
  ];
  const doubts = trialDoubts(trial, found);
  const { verdict, findings } = verdictOn(found, doubts, leniency);
  if (verdict === 'fail') return { verdict, findings, doubts: [] };
  const shortfall = baseline === null && isWhole ? shortfallOfBaseline(input) : null;
  return shortfall ? { verdict: 'fail', findings, doubts: [shortfall] } : { verdict, findings, doubts };
}

/** A retry that has not come never will, and the retry loop is to blame. After a restart, only the outcome is judged. */
function showsItsRetries(run: ClientRun): boolean {
  if (run.isSupervised) return false;
  return run.stoppedBy === null || (run.isService && run.stoppedBy === 'time-limit' && !stuckAttempt(run));
}

/** Some mistakes weigh or read differently in a trial. */
function inTrial(
  mistake: Mistake<MistakeName>,
  { rules, baseline, runs, hasReruns }: TrialInput,
): Mistake<MistakeName> {
  if (mistake.name === 'never-retried' && !hasReruns && runs.some((run) => run.exitCode && !run.isService)) {
    const withHint = (one: Occurrence): Occurrence => ({ ...one, fix: `${one.fix ?? mistake.fix} ${LEFT_TO_A_QUEUE}` });
    return { ...mistake, find: (evidence) => mistake.find(evidence).map(withHint) };
  }
  if (mistake.name === 'abandoned') {
    // Counted faults end if the client holds on. Those left to chance can outlast any client, by bad luck.
    const isByChance = rules.some(
      ({ times, probability, fired }) => times === 'always' && probability !== undefined && fired > 0,
    );
    return isByChance ? mistake : { ...mistake, severity: 'error' };
  }
  if (mistake.name === 'possible-duplicate') {
    // The baseline shows how many equal purchases there really are, and billed-twice holds the client to that.
    const known = new Set(baseline?.map(workOf));
    const isUnknown = ({ attempts: [first] }: Occurrence): boolean => !first || !known.has(workOf(first));
    return { ...mistake, find: (evidence) => mistake.find(evidence).filter(isUnknown) };
  }
  return mistake;
}
