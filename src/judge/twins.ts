import type { Attempt } from '../journal/attempt.ts';
import { groupBy, inputOf, mostAtOneOperation } from './operations.ts';
import { isUnconfirmed } from './what-client-knew.ts';

/** How many times the client sends this attempt's operation when no fault is armed. */
export type Twins = (attempt: Attempt) => number;

/** A retry after a timeout is not counted as a twin. An input that the baseline lacks may have as many as any other. */
export function twinsIn(baseline: readonly Attempt[]): Twins {
  const answered = baseline.filter((attempt) => !isUnconfirmed(attempt));
  const byInput = new Map([...groupBy(answered, inputOf)].map(([input, same]) => [input, mostAtOneOperation(same)]));
  const most = mostAtOneOperation(answered);
  if (baseline.length === 0) return () => 1;
  return (attempt) => byInput.get(inputOf(attempt) ?? '') ?? most;
}
