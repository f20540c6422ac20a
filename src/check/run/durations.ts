// Every duration that a run goes by. A wait that depends on the client is sized in `state.ts`, from what it has shown.
import { MINUTE_MS, SECOND_MS } from '../../base/time/duration.ts';

/** How often a run looks at the time. */
export const TICK_MS = 25;
/** Added to the baseline's time, for a time limit. It is well clear of the commonest timeout, 30 s, so the two never race. */
export const SPARE_TIME_MS = 45 * SECOND_MS;
/** The time limit of a service in `happy-path`: to get ready and make its first call, and then five times this to finish. */
export const SERVICE_LIMIT_MS = MINUTE_MS;
/** The least time for which a client is watched, to see whether it comes back or takes a job over. */
export const WATCH_MS = 5 * SECOND_MS;
/** A failure lasts at least this long for a client that goes on retrying. */
export const LONG_FAILURE_MS = 20 * SECOND_MS;
/** A service that never pauses this long between attempts does not back off. */
export const BACKOFF_MS = 100;
/** Between a deploy's SIGTERM and its SIGKILL. Platforms allow 10 to 30 s, but the call in flight is answered after 1 s. */
export const DEPLOY_GRACE_MS = 5 * SECOND_MS;
/** The longest pause between two runs of `--pending`. It must also say 0 for this long, since a job that changes hands may be missed once. */
export const COUNT_EVERY_MS = SECOND_MS;
/** How long a pool gets to notice that a child has died, before `--recover` runs. Celery's takes 5 to 10 s. */
export const POOL_NOTICES_MS = 12 * SECOND_MS;

/** In a failure, a client that has been still for this long is taken to be backing off. */
export const LULL_MS = 200;

/** The pause before the next try. It doubles with each failure, up to 2 s, as a supervisor's would. */
export function growingPauseMs(failures: number): number {
  return failures === 0 ? 0 : Math.min(2 * SECOND_MS, 50 * 2 ** failures);
}
