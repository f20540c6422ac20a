// Every duration that a run goes by.
import { MINUTE_MS, SECOND_MS } from '../../time/duration.ts';

/** How often a run looks at the time. */
export const TICK_MS = 25;
/** A tick that comes later than this counts as only this long: if we were starved of the processor, so was the client. */
export const LONGEST_TICK_MS = 100;

/** Added to the baseline's time, for a time limit. It is well clear of the commonest timeout, 30 s, so the two never race. */
export const SPARE_TIME_MS = 45 * SECOND_MS;
/** The time limit of a service's baseline. A command ends by itself, but a service may never fall idle. */
export const SERVICE_BASELINE_LIMIT_MS = 5 * MINUTE_MS;
/** For `--ready` to exit 0. Even a JVM has started by then. */
export const READY_LIMIT_MS = 30 * SECOND_MS;
/** Between two runs of `--ready`, each of which costs a process. */
export const READY_POLL_MS = 50;
/** For the first attempt of a service that has given no sign of how long it takes to start. */
export const FIRST_ATTEMPT_MS = 10 * SECOND_MS;
/** How long a service is watched under a failure that never ends: enough for a loop with no pause to show. */
export const WATCH_MS = 6 * SECOND_MS;
/** How long the other copies may make no attempt before a paused one is resumed: enough for a short lease to run out. */
export const STANDSTILL_MS = 5 * SECOND_MS;
/** A service that never pauses this long between attempts does not back off. */
export const BACKOFF_MS = 100;
/** How many times as long as the last a client's next pause may be: doubled, and with jitter. */
export const BACKOFF_GROWTH = 3;
/** Between a deploy's SIGTERM and its SIGKILL. Platforms allow 10 to 30 s, but the answer comes after one. */
export const DEPLOY_GRACE_MS = 5 * SECOND_MS;
/** For a shell line, unless the user has given a time limit. */
export const LINE_LIMIT_MS = 30 * SECOND_MS;
/** The same for `--before` and `--after`, which may make a database and migrate it. */
export const SET_UP_LIMIT_MS = 2 * MINUTE_MS;
/** How long `--pending` or `--recover` is tried again when it fails: a paused copy has woken by then. */
export const LINE_RETRY_MS = 6 * SECOND_MS;
/** How long a queue must stay empty before work that is undone is called lost. A job that changes hands may be missed once. */
export const STAYS_EMPTY_MS = SECOND_MS;
/** For a pool to notice that a child has died, before `--recover` does its job for it. Celery's takes 5 to 10 s. */
export const POOL_NOTICES_MS = 12 * SECOND_MS;
/** The longest pause between two runs of `--pending`, each of which costs a process. */
export const COUNT_EVERY_MS = SECOND_MS;
/** For attempts that outlive the client. Noryo's default bounds end one well before. */
export const RUNNING_WAIT_MS = 30 * SECOND_MS;
/** For a held or hung attempt to notice that its client has gone. */
export const PARKED_WAIT_MS = 2 * SECOND_MS;

/** Before a try that follows this many failed ones: soon at first, and then as seldom as a supervisor would. */
export function growingPauseMs(failures: number): number {
  return failures === 0 ? 0 : Math.min(2 * SECOND_MS, 50 * 2 ** failures);
}
