import type { TimelineEvent } from '../journal/timeline.ts';

const AFTER_KILL =
  'Store each job before accepting it, and mark it done only together with its result. Claim it with a lease that runs out, or a lock that dies with its process: a lock file or a "running" mark outlives a kill. Wait for a lease that is still running, or exit with another code than 0.';
const AFTER_FAILURE =
  'Leave a job queued when its retries run out, and mark it done only together with its result. A circuit breaker must let a call through again after a while.';
const WITH_REPLICAS =
  'A copy that finds a job taken may leave it, but then the other copy must finish it. See that neither waits for the other, and that they do not both bow out.';

/** What happened to the client's processes that it has to recover from. */
export type Disruption = 'kill' | 'replicas' | 'failure';

export function disruptionIn(events: readonly TimelineEvent[]): Disruption | null {
  if (events.some(({ kind }) => kind === 'kill')) return 'kill';
  if (events.some(({ replica }) => replica === 2)) return 'replicas';
  return events.some(({ kind }) => kind === 'failure-ended') ? 'failure' : null;
}

/** How to keep work from being lost to it. */
export function recoveryFix(disruption: Disruption): string {
  return { kill: AFTER_KILL, failure: AFTER_FAILURE, replicas: WITH_REPLICAS }[disruption];
}

/** When the last kill came or the failure ended. */
export function troubleEndedMs(events: readonly TimelineEvent[]): number | null {
  return events.findLast(({ kind }) => kind === 'kill' || kind === 'failure-ended')?.atMs ?? null;
}
