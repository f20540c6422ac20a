import type { Attempt } from '../../journal/attempt.ts';
import { groupBy, inputOf, pairsOf } from '../../judge/operations.ts';
import { isUnconfirmed } from '../../judge/what-client-knew.ts';

/** A service may retry for ever, so it is followed only as far as most limits go. */
const SERVICE_ATTEMPTS = 5;

/** Whether a lasting failure has yet to show what the client does when its retries run out. */
export function mayHaveRetriesLeft(attempts: readonly Attempt[], isService: boolean): boolean {
  const rows = failedRows(attempts);
  const firstRetry = rows.reduce((first, [, retry]) => Math.min(first, retry?.sequence ?? first), Infinity);
  const hasMovedOn = rows.some(([first]) => first.sequence > firstRetry);
  return !hasMovedOn && !(isService && rows.some(({ length }) => length >= SERVICE_ATTEMPTS));
}

/** The longest time between two failed attempts at one row. */
export function longestBackoffMs(attempts: readonly Attempt[]): number {
  const pairs = failedRows(attempts).flatMap(pairsOf);
  return pairs.reduce((most, [failed, retry]) => Math.max(most, retry.arrivedMs - failed.arrivedMs), 0);
}

function failedRows(attempts: readonly Attempt[]): [Attempt, ...Attempt[]][] {
  return [...groupBy(attempts.filter(isUnconfirmed), inputOf).values()];
}
