// The shape of every run: strike, mend, drain, read. Nothing else changes its phase.
import { growingPauseMs, LONG_FAILURE_MS, WATCH_MS } from './durations.ts';
import { isEmpty, staysEmpty } from './queue.ts';
import {
  grantTime,
  hasBegun,
  hasService,
  isCommandBusy,
  isIdle,
  isSkippingBackoff,
  isUp,
  nextPauseMs,
  noteTrouble,
  type RunState,
  someReplica,
  type Turn,
} from './state.ts';

/** A command's failure lasts until it gives up or reaches its time limit. A service may never give up, so its failure ends sooner. */
export function beginFailure(turn: Turn, isWait: boolean): void {
  const { state, nowMs } = turn;
  if (state.failure || state.phase !== 'working') return;
  const leastMs = nowMs + Math.max(LONG_FAILURE_MS, nextPauseMs(turn));
  const endsMs =
    (hasService(state) && !turn.config.skipsBackoff) || isWait ? leastMs : Math.max(leastMs, state.deadlineMs);
  Object.assign(state, { phase: 'failing', failure: { sinceMs: nowMs, endsMs, isWait, wasOutlasted: false } });
}

/** Ends the failure at `--max-attempts`. A client that may go on retrying is first watched, to see whether it backs off. */
export function shortenFailure(turn: Turn, mayGoOn: boolean): void {
  const { state } = turn;
  if (!mayGoOn || !state.failure) mend(turn);
  else state.failure = { ...state.failure, endsMs: Math.min(state.failure.endsMs, state.failure.sinceMs + WATCH_MS) };
}

/** Ends the failure once the client goes quiet or time is up. `supervise.ts` ends it when the client exits. */
export function mendIfDue(turn: Turn): void {
  const { state, config, progress, nowMs } = turn;
  const { failure, phase } = state;
  if (!failure || phase !== 'failing') return;
  const isSeen = !config.unreachableMs;
  // Only an exit shows that a command has given up, unless it was told to wait.
  const hasGoneQuiet =
    isSeen &&
    (hasService(state) || failure.isWait) &&
    !progress.isWaiting &&
    (staysEmpty(turn) || isIdle(turn, Math.max(nextPauseMs(turn), failure.isWait ? WATCH_MS : 0)));
  const hasHadEnough = config.skipsBackoff && !isSkippingBackoff(turn);
  // A job that is only waiting comes back once `--recover` has run.
  const isUntried = isSkippingBackoff(turn) && state.recovery.endedMs < state.last.activityMs;
  if (!hasHadEnough && (!hasGoneQuiet || isUntried) && nowMs < failure.endsMs) return;
  state.failure = { ...failure, wasOutlasted: isSeen && !hasService(state) && !failure.isWait && !config.skipsBackoff };
  mend(turn);
}

export function mend(turn: Turn): void {
  const { state, orders } = turn;
  orders.push({ type: 'mend' });
  Object.assign(state, { phase: 'working', isSupervised: true, tries: { ...state.tries, recoveries: 0 } });
  noteTrouble(turn);
  grantTime(turn, nextPauseMs(turn));
  // We cannot move a client's clock, so a restart ends a wait that it keeps in memory.
  const waiting = state.failure?.isWait ? state.processes.filter(isUp) : [];
  orders.push(...waiting.map(({ name }) => ({ type: 'terminate' as const, name })));
}

/** Reads the results once the work is done, the time is up, or the client is sitting out a long wait. */
export function readIfDrained(turn: Turn): void {
  const { state, config, nowMs } = turn;
  if (state.phase !== 'working' || state.processes.some(({ exit }) => exit && !isCommandBusy(state))) return;
  // Without `--recover`, nothing ends a wait that the client has stored.
  const mayWait = state.failure?.isWait && !config.hasRecover;
  const isOutOfTime = nowMs >= (hasBegun(state) ? state.deadlineMs : config.startLimitMs);
  if (hasService(state) ? isServiceDone(turn) : !isCommandBusy(state)) read(turn);
  else if (mayWait && (isOutOfTime || keepsWaiting(turn))) read(turn, 'waiting');
  else if (isOutOfTime) read(turn, 'time-limit');
}

/** A service has no exit code. It is done once its queue is empty or, if that cannot tell, once it has its results and is idle. */
function isServiceDone(turn: Turn): boolean {
  const { state, config, progress, nowMs } = turn;
  // In `happy-path`, a command that failed has given the service no work to wait for.
  if (!config.hasBaseline && state.exitCode) return true;
  const isDisturbed =
    state.processes.some(({ isPaused }) => isPaused) || state.recovery.status !== 'none' || state.isStoreFailing;
  if (isDisturbed || isCommandBusy(state) || !someReplica(state, isUp)) return false;
  const mayBeDone = config.hasBaseline ? !progress.isUndone : hasBegun(state);
  if (staysEmpty(turn)) return mayBeDone || hasBegun(state);
  if (!mayBeDone || nowMs < state.last.readMs + growingPauseMs(state.reads)) return false;
  if (!config.hasPending || progress.hasRefusal) return isIdle(turn);
  return config.hasBaseline && state.reads === 0 && isEmpty(turn);
}

/** The client has made no call since its restart, and still has the work. For a service, `--pending` must say so. */
function keepsWaiting({ state, config, progress, nowMs }: Turn): boolean {
  const stillMs = nowMs - Math.max(state.last.troubleMs, state.last.arrivalMs ?? 0);
  const hasWork = !hasService(state) || (Boolean(state.pending.count) && state.pending.askedMs > state.last.activityMs);
  const isBack = !state.processes.some(({ status }) => status === 'dying');
  return hasWork && isBack && !progress.isWaiting && stillMs >= config.idleMs + 2 * config.startUpMs;
}

export function read({ state, nowMs, orders }: Turn, stoppedBy: RunState['stoppedBy'] = null): void {
  Object.assign(state, { phase: 'reading', stoppedBy });
  state.last.readMs = nowMs;
  for (const process of state.processes) if (process.role === 'command') process.status = 'ended';
  orders.push({ type: 'read' });
}

/** Ends the run, or goes back to draining if a row is missing and the client may still write it. */
export function afterReading(turn: Turn, isLacking: boolean): void {
  const { state, config, progress } = turn;
  // A row that was answered but not stored is not lost at the first reading: `--recover` gets a try first.
  const isLost = staysEmpty(turn) && (state.reads > 0 || progress.isUndone);
  const mayCome = hasService(state)
    ? (isLacking && !isLost) || state.last.activityMs > state.last.readMs
    : isLacking && state.isSupervised && state.exitCode !== 0;
  state.phase = config.hasBaseline && state.stoppedBy === null && mayCome ? 'working' : 'over';
  state.reads += 1;
}
