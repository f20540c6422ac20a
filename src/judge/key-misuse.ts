import type { Attempt } from '../journal/attempt.ts';
import { findPair } from './operations.ts';
import { isSameDay, isUnconfirmed } from './what-client-knew.ts';

/** Among the attempts under one key, the first retry that is not the request that it retries. */
export function changedRetry(underKey: readonly Attempt[]): [Attempt, Attempt] | undefined {
  return findPair(
    underKey,
    (failed, retry) =>
      failed.requestHash !== retry.requestHash &&
      isUnconfirmed(failed) &&
      isSameDay(failed, retry) &&
      !isOtherWork(failed, retry),
  );
}

/** Another path, or another id and another input. A body with nothing in it is no other work, but a lost one. */
export function isOtherWork(one: Attempt, other: Attempt): boolean {
  if (one.path !== other.path) return true;
  return other.descriptor !== null && one.transactionId !== other.transactionId && one.inputHash !== other.inputHash;
}
