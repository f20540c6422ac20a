// When to run `--pending` and `--recover`, and what follows from them.
import { STRANDED_AFTER } from '../../judge/run-endings.ts';
import { COUNT_EVERY_MS, growingPauseMs, LULL_MS, POOL_NOTICES_MS } from './durations.ts';
import {
  hasBegun,
  hasService,
  isCommandBusy,
  isIdle,
  isSkippingBackoff,
  type RunState,
  startUpLeftMs,
  type Turn,
  triesOf,
} from './state.ts';

/** Runs `--pending` in a lull: soon if the work seems to be done or `--recover` has just run, and otherwise once a second. */
export function countIfDue({ state, config, progress, nowMs, orders }: Turn): void {
  const { pending, last } = state;
  if (!config.hasPending || !hasService(state) || pending.isAsking || state.recovery.status !== 'none') return;
  if (isCommandBusy(state) || state.processes.some(({ isPaused }) => isPaused)) return;
  // Do not count before the service's first call: its queue may not exist yet.
  const isCallDue = (): boolean => !hasBegun(state) && (!config.hasBaseline || progress.isUndone);
  if (last.arrivalMs === null && (isCallDue() || nowMs < last.startMs + config.startUpMs)) return;
  const asks = pending.askedMs > changedMs(state) ? pending.asks : 0;
  const quietMs = nowMs - Math.max(pending.askedMs, changedMs(state));
  const isExpected = (): boolean =>
    pending.count === 0 || state.recovery.endedMs > last.activityMs || !progress.isUndone;
  const isDue = quietMs >= COUNT_EVERY_MS || (quietMs >= growingPauseMs(asks + 1) && isExpected());
  if (!isDue || progress.isWaiting) return;
  Object.assign(pending, { isAsking: true, askedMs: nowMs, asks: asks + 1 });
  orders.push({ type: 'count' });
}

export function noteCount({ state }: Turn, count: number): void {
  const { askedMs, zeros } = state.pending;
  const fromMs = zeros && zeros.fromMs > changedMs(state) ? zeros.fromMs : askedMs;
  Object.assign(state.pending, { isAsking: false, count, zeros: count === 0 ? { fromMs, toMs: askedMs } : null });
}

/** `--pending` has said 0 for this long, and nothing has happened since. */
export function isEmpty(turn: Turn, forMs = 0): boolean {
  const { state, progress } = turn;
  const { zeros } = state.pending;
  if (!zeros || zeros.fromMs <= changedMs(state) || zeros.toMs - zeros.fromMs < forMs) return false;
  // A service may fill its own queue as it starts.
  const hasStarted =
    startUpLeftMs(turn) === 0 || zeros.toMs >= state.last.startMs + startUpLeftMs(turn) + COUNT_EVERY_MS;
  return hasStarted && state.recovery.status === 'none' && !progress.isWaiting && !progress.isCalling;
}

/** The queue has stayed empty, and `--recover` has had its try, so no more work will be done. */
export function staysEmpty(turn: Turn): boolean {
  return isEmpty(turn, COUNT_EVERY_MS) && !mayHaveDeadLetters(turn);
}

/** When the queue may last have changed: at any activity, or when `--recover` ended. */
function changedMs({ last, recovery }: RunState): number {
  return Math.max(last.activityMs, recovery.endedMs);
}

export function recoverIfDue(turn: Turn): void {
  const { recovery } = turn.state;
  if (recovery.status !== 'none' || !(recovery.isDue || isStuck(turn))) return;
  Object.assign(recovery, { status: recovery.isDue ? 'running' : 'unsticking', isDue: false, startedMs: turn.nowMs });
  turn.state.tries = { ...triesOf(turn), recoveries: triesOf(turn).recoveries + 1 };
  turn.orders.push({ type: 'recover' });
}

export function noteRecovery(turn: Turn): void {
  const { state, config, nowMs } = turn;
  if (state.recovery.status === 'running') {
    // The time that `--recover` took does not count against the client.
    state.last.activityMs = state.last.troubleMs = nowMs;
    state.deadlineMs += nowMs - state.recovery.startedMs;
  }
  // Extend a short time limit until `--recover` has run often enough to tell late work from stranded work.
  const restMs = Math.max(config.idleMs, COUNT_EVERY_MS) + 2 * config.startUpMs;
  if (triesOf(turn).recoveries <= STRANDED_AFTER) state.deadlineMs = Math.max(state.deadlineMs, nowMs + 2 * restMs);
  Object.assign(state.recovery, { status: 'none', endedMs: nowMs });
}

/** Work is undone, and nothing moves. */
function isStuck(turn: Turn): boolean {
  const { state, config, progress, nowMs } = turn;
  if (isSkippingBackoff(turn)) {
    const { last, recovery } = state;
    const pauseMs = Math.max(LULL_MS + startUpLeftMs(turn), recovery.endedMs - last.activityMs);
    const isWorking = hasService(state) || isCommandBusy(state);
    return isWorking && !progress.isWaiting && nowMs >= Math.max(last.activityMs, recovery.endedMs) + pauseMs;
  }
  if (!mayRecover(turn)) return false;
  if (isEmpty(turn)) return mayHaveDeadLetters(turn);
  // Expiring the lease of a dead child's job would hide what its parent does with that job.
  if (state.childKilledMs !== null && nowMs < state.childKilledMs + POOL_NOTICES_MS) return false;
  // However short `--idle` is, there is time for a count between two runs.
  const isRested = nowMs - state.recovery.endedMs >= Math.max(config.idleMs, COUNT_EVERY_MS);
  const isStill = isRested && isIdle(turn) && !progress.isWaiting;
  const isQueued = Boolean(state.pending.count) && state.pending.askedMs > state.last.activityMs;
  // A job that comes back by itself as its `Retry-After` ends is not stuck.
  return isStill && (isQueued || isLacking(turn)) && progress.retryAfterLeftMs <= -config.idleMs;
}

/** Work is undone, and `--recover` has not been tried on it. */
function mayHaveDeadLetters(turn: Turn): boolean {
  const { state } = turn;
  return state.recovery.endedMs < state.last.activityMs && mayRecover(turn) && isLacking(turn);
}

function isLacking({ state: { reads, last }, progress }: Turn): boolean {
  return (reads > 0 && last.readMs >= last.activityMs) || progress.isUndone;
}

/** A client that is only slow to start is not stuck, nor is one whose API or store is failing. */
function mayRecover({ state, config, progress }: Turn): boolean {
  const isFailing = state.phase === 'failing' || state.isStoreFailing;
  return config.hasRecover && hasBegun(state) && !isFailing && progress.retryAfterLeftMs <= 0;
}
