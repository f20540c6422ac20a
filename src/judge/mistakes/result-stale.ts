import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { rowName } from '../results/result-advice.ts';
import { claimsSuccess, hadItsChance } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

export const resultStale = defineMistake({
  name: 'result-stale',
  severity: 'error',
  summary: 'A stored row is older than what the client was given.',
  rule: contractRule('D5'),
  fix: 'Store each refresh, and write a result only if its revision is higher than the stored one. A create that is sent again under its key replays its first answer, however many refreshes came since.',
  find(trial: TrialEvidence): Occurrence[] {
    // A client that rightly stops may roll back what it has not committed.
    if (!hadItsChance(trial) || (trial.mayStop && !trial.runs.some(claimsSuccess))) return [];
    return trial.stored.stale.map(({ subject, held, given }) => ({
      attempts: subject.attempts,
      wasted: subject.versions.filter(({ revision }) => revision > held).map(({ attempt }) => attempt),
      message: `The row for ${rowName(subject)} holds revision ${held}, though the client was given revision ${given}.`,
    }));
  },
});
