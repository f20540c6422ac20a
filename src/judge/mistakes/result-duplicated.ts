import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { rowName } from '../results/result-advice.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

export const resultDuplicated = defineMistake({
  name: 'result-duplicated',
  severity: 'warning',
  summary: 'A transaction is stored more often than when nothing fails.',
  rule: contractRule('A20'),
  fix: 'Store by the transaction id, with a unique index and an upsert, so that a job which runs twice leaves one row.',
  find: ({ stored }: TrialEvidence): Occurrence[] =>
    stored.duplicated.map(({ subject, count, usualCount }) => ({
      attempts: subject.attempts,
      message: `There are ${count} rows for ${rowName(subject)}, against ${usualCount} when nothing fails.`,
    })),
});
