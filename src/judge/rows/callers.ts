import { groupBy } from '../../base/common/lists.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { ROUNDING_MS } from '../../simulator/journal/new-attempt.ts';
import { hasReplicas } from '../../simulator/journal/timeline.ts';
import type { History } from '../history.ts';
import { findPair, mostAtOneOperation, type Operation } from '../operations.ts';
import { endedMs, isSameDay, isUnconfirmed } from '../what-client-knew.ts';
import { inputOf } from './same-work.ts';

/** A retry may reach us a little before we notice that the client has left the attempt before it. */
const LEAVING_MS = 50;

/** Who may have sent an attempt, and so what it can be expected to know of those before it. */
export interface Callers {
  /** Both attempts come from one process, on one day. */
  remembers(earlier: Attempt, later: Attempt): boolean;
  /** How many independent callers may be behind an operation. Only with one is an attempt a reaction to the last. */
  countOf(operation: Operation): number;
}

export function callersIn({ events, baseline }: History): Callers {
  // After its store has failed, a queue may give a job out again.
  const startsMs = events.flatMap(({ kind, atMs, isAlone, store }) =>
    kind === 'start' || isAlone || store ? atMs : [],
  );
  // `--recover` may give out a job that is still held, so from then on there may be any number of copies of it.
  const recoveredMs = events.find(({ kind }) => kind === 'recover')?.atMs ?? Number.POSITIVE_INFINITY;
  const isOneCopy = !hasReplicas(events);
  const twinsOf = twinsIn(baseline ?? []);
  return {
    remembers: (earlier, later) =>
      isOneCopy &&
      later.arrivedMs < recoveredMs &&
      isSameDay(earlier, later) &&
      !startsMs.some((startMs) => earlier.arrivedMs < startMs && startMs < later.arrivedMs),
    countOf(operation) {
      const twins = twinsOf(operation[0]);
      // Two attempts in flight together, as hedges are, show that there may be any number.
      return twins === 1 && findPair(operation, overlap) ? Number.POSITIVE_INFINITY : twins;
    },
  };
}

/**
 * Returns the function that says how many times the client sends an operation when nothing fails. A retry after a
 * timeout is not counted. An input that the baseline lacks may have as many twins as any other.
 */
export function twinsIn(baseline: readonly Attempt[]): (attempt: Attempt) => number {
  const answered = baseline.filter((attempt) => !isUnconfirmed(attempt));
  const byInput = new Map([...groupBy(answered, inputOf)].map(([input, same]) => [input, mostAtOneOperation(same)]));
  const most = mostAtOneOperation(answered);
  return (attempt) => byInput.get(inputOf(attempt) ?? '') ?? most;
}

function overlap(earlier: Attempt, later: Attempt): boolean {
  return later.arrivedMs < endedMs(earlier) - (earlier.clientSaw?.outcome === 'gave-up' ? LEAVING_MS : ROUNDING_MS);
}
