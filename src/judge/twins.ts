import type { Attempt } from '../journal/attempt.ts';
import { groupBy, inputOf, mostAtOneOperation } from './operations.ts';
import { isUnconfirmed } from './what-client-knew.ts';

/** How many times the client sends this attempt's operation when no fault is armed. */
export type Twins = (attempt: Attempt) => number;

/** A timeout can happen even in the baseline, and makes no twin. An input that it never saw gets the benefit of the doubt. */
export function twinsIn(baseline: readonly Attempt[]): Twins {
  const answered = baseline.filter((attempt) => !isUnconfirmed(attempt));
  const byInput = new Map([...groupBy(answered, inputOf)].map(([input, same]) => [input, mostAtOneOperation(same)]));
  const most = mostAtOneOperation(answered);
  return (attempt) => byInput.get(inputOf(attempt) ?? '') ?? most;
}
