import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import type { Occurrence } from '../mistake.ts';
import { type Subject, versionOf } from './transactions.ts';

/** Begins a sentence about a transaction's row. */
export function rowName({ attempts: [first], isById }: Subject): string {
  return quoted(isById ? first.transactionId : first.descriptor);
}

/** The advice for a row that was lost to a refresh which found less than the create had, if there was one. */
export function afterEmptyRefresh(attempts: readonly Attempt[]): Pick<Occurrence, 'rule' | 'fix'> | null {
  if (attempts.flatMap(versionOf).every(({ isResult }) => isResult)) return null;
  return {
    rule: contractRule('D14'),
    fix: 'Store a refresh only if its status is refresh_recalculated. A partial or not_found refresh leaves the earlier result as it was.',
  };
}
