import { endlesslyFailed } from './endless-failure.ts';
import { Evidence } from './evidence.ts';
import { type Finding, findingsOf } from './finding.ts';
import { JOURNAL_MISTAKES, type MistakeName, TRIAL_MISTAKES } from './list.ts';
import type { Mistake, Occurrence } from './mistake.ts';
import { apartFromCrashes, crashedAttempts } from './own-errors.ts';
import { shortfallOfBaseline, trialDoubts } from './trial-doubts.ts';
import type { TrialEvidence, TrialInput } from './trial-evidence.ts';
import { type Leniency, type Verdict, verdictOn } from './verdict.ts';
import { wasToldToWaitLong } from './what-client-knew.ts';

export interface Judgement {
  verdict: Verdict;
  findings: Finding[];
  /** Why the trial did not pass, where no finding says so. */
  doubts: string[];
}

/** The judge, with what `check` knows besides: the baseline, the exit code and the time limit. */
export function judgeTrial(input: TrialInput, leniency: Leniency): Judgement {
  const { attempts, runs, baseline, dropped, rules } = input;
  const endless = endlesslyFailed(attempts, rules);
  const trial: TrialEvidence = { ...input, endless, mayStop: endless.size > 0 || attempts.some(wasToldToWaitLong) };
  const isWhole = dropped === 0 && crashedAttempts(attempts).length === 0;
  const isOver = isWhole && endless.size === 0 && runs.every(({ stoppedBy }) => stoppedBy === null);
  const inJournal = findingsOf(
    JOURNAL_MISTAKES.map((mistake) => inTrial(mistake, input)),
    new Evidence(attempts, { isOver, baseline: baseline ?? [] }),
  );
  const found = [...apartFromCrashes(inJournal, attempts), ...(isWhole ? findingsOf(TRIAL_MISTAKES, trial) : [])];
  const doubts = trialDoubts(trial, found);
  const { verdict, findings } = verdictOn(found, doubts, leniency);
  if (verdict === 'fail') return { verdict, findings, doubts: [] };
  const shortfall = baseline === null && isWhole ? shortfallOfBaseline(input) : null;
  return shortfall ? { verdict: 'fail', findings, doubts: [shortfall] } : { verdict, findings, doubts };
}

/** Two mistakes weigh differently in a trial. */
function inTrial(mistake: Mistake<MistakeName>, { rules, baseline }: TrialInput): Mistake<MistakeName> {
  if (mistake.name === 'abandoned') {
    // Counted faults end if the client holds on. Those left to chance can outlast any client, by bad luck.
    const isByChance = rules.some(
      ({ times, probability, fired }) => times === 'always' && probability !== undefined && fired > 0,
    );
    return isByChance ? mistake : { ...mistake, severity: 'error' };
  }
  if (mistake.name === 'possible-duplicate') {
    // The baseline shows how many equal purchases there really are, and billed-twice holds the client to that.
    const known = new Set(baseline?.map(({ inputHash }) => inputHash));
    const isUnknown = ({ attempts: [first] }: Occurrence): boolean => !first?.inputHash || !known.has(first.inputHash);
    return { ...mistake, find: (evidence) => mistake.find(evidence).filter(isUnknown) };
  }
  return mistake;
}
