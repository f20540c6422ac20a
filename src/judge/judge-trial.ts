import { Evidence } from './evidence.ts';
import { type Finding, findingsOf } from './finding.ts';
import { JOURNAL_MISTAKES, type MistakeName, TRIAL_MISTAKES } from './list.ts';
import type { Mistake, Occurrence } from './mistake.ts';
import { shortfallOfBaseline, trialDoubts } from './trial-doubts.ts';
import type { TrialInput } from './trial-evidence.ts';
import { twinsIn } from './twins.ts';
import { type Leniency, type Verdict, verdictOn } from './verdict.ts';
import { gotResult } from './what-client-knew.ts';

export interface Judgement {
  verdict: Verdict;
  findings: Finding[];
  /** Why the trial did not pass, where no finding says so. */
  doubts: string[];
}

/** The judge, with what `check` knows besides: the baseline, the exit code and the time limit. */
export function judgeTrial(input: TrialInput, leniency: Leniency): Judgement {
  const { attempts, runs, baseline, dropped } = input;
  const trial = { ...input, isEndless: isEndless(input) };
  const isOver = !trial.isEndless && dropped === 0 && runs.every(({ stoppedBy }) => stoppedBy === null);
  const evidence = new Evidence(attempts, { isOver, twins: twinsIn(baseline ?? []) });
  const found = [
    ...findingsOf(
      JOURNAL_MISTAKES.map((mistake) => inTrial(mistake, input)),
      evidence,
    ),
    ...(dropped === 0 ? findingsOf(TRIAL_MISTAKES, trial) : []),
  ];
  const doubts = trialDoubts(trial, found);
  const { verdict, findings } = verdictOn(found, doubts, leniency);
  if (verdict === 'fail') return { verdict, findings, doubts: [] };
  const shortfall = baseline === null ? shortfallOfBaseline(input) : null;
  return shortfall ? { verdict: 'fail', findings, doubts: [shortfall] } : { verdict, findings, doubts };
}

/** Judged by what the rule did, since a delay is a failure only for a client that will not wait so long. */
function isEndless({ rules, attempts }: TrialInput): boolean {
  if (attempts.some(({ state }) => state === 'held')) return true;
  return rules.some(
    ({ id, times, probability = 1 }) =>
      times === 'always' &&
      probability === 1 &&
      attempts.some((attempt) => attempt.effects.some(({ ruleId }) => ruleId === id) && !gotResult(attempt)),
  );
}

/** Two mistakes weigh differently in a trial. */
function inTrial(mistake: Mistake<MistakeName>, { rules, baseline }: TrialInput): Mistake<MistakeName> {
  if (mistake.name === 'abandoned') {
    // A script passes if the client holds on. Weather can outlast any client, by bad luck.
    const isByChance = rules.some(
      ({ times, probability, fired }) => times === 'always' && probability !== undefined && fired > 0,
    );
    return isByChance ? mistake : { ...mistake, severity: 'error' };
  }
  if (mistake.name === 'possible-duplicate') {
    // The baseline knows how many real coffees there are, and billed-twice holds the client to that.
    const known = new Set(baseline?.map(({ inputHash }) => inputHash));
    const isUnknown = ({ attempts: [first] }: Occurrence): boolean => !first?.inputHash || !known.has(first.inputHash);
    return { ...mistake, find: (evidence) => mistake.find(evidence).filter(isUnknown) };
  }
  return mistake;
}
