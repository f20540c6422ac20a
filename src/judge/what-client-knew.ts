import { MINUTE_MS } from '../base/time/duration.ts';
import { KEY_LIFETIME_MS } from '../noryo/contract/idempotency.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';

/** The status of a whole answer, or null. */
export function statusOf({ clientSaw }: Attempt): number | null {
  return clientSaw?.outcome === 'answer' ? clientSaw.status : null;
}

export function gotResult(attempt: Attempt): boolean {
  return (statusOf(attempt) ?? 500) < 300 && !attempt.clientSaw?.fromGateway;
}

/** A process that got SIGKILL before its answer was written never read it. */
export function wasResultRead(attempt: Attempt): boolean {
  return gotResult(attempt) && !attempt.effects.some(({ signal }) => signal === 'SIGKILL');
}

/** A 5xx, a 429, a gateway's page or no whole answer. An attempt that the client still waits for is none of them yet. */
export function isUnconfirmed(attempt: Attempt): boolean {
  return attempt.clientSaw !== null && !gotResult(attempt) && !wasRefused(attempt) && !wasLockedOut(attempt);
}

/** A 4xx that is final, as all but 429 are. */
export function wasRefused(attempt: Attempt): boolean {
  const status = statusOf(attempt) ?? 0;
  return status >= 400 && status < 500 && status !== 429 && !wasLockedOut(attempt);
}

/** A fault gave the attempt a 401, which says nothing of its row. The client may retry or stop, and must keep the work. */
export function wasLockedOut(attempt: Attempt): boolean {
  return statusOf(attempt) === 401 && attempt.effects.some(({ effect }) => effect === 'refused');
}

/** Past this `Retry-After`, stopping and leaving the work to a later run is as sound as waiting. */
export const LONGEST_SAT_OUT_MS = MINUTE_MS;

export function wasToldToWaitLong({ clientSaw }: Attempt): boolean {
  return (clientSaw?.retryAfterMs ?? 0) > LONGEST_SAT_OUT_MS;
}

/** When its answer was written or its connection closed, on the scale of `arrivedMs`. */
export function endedMs({ arrivedMs, clientSaw }: Attempt): number {
  return arrivedMs + (clientSaw?.afterMs ?? Number.POSITIVE_INFINITY);
}

/** Within a key's lifetime, by the workspace's clock. After that, the client is taken to be starting afresh. */
export function isSameDay(earlier: Attempt, later: Attempt): boolean {
  return later.clockMs - earlier.clockMs < KEY_LIFETIME_MS;
}

export function unitsOf(attempts: readonly Attempt[]): number {
  return attempts.reduce((sum, { units }) => sum + units, 0);
}
