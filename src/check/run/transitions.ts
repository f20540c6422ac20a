// The changes of phase. Nothing else sets one.
import type { RunState, Turn } from './state.ts';

/** Grants the whole time limit again, after `pauseMs`. */
export function grantTime({ state, config, nowMs }: Turn, pauseMs = 0): void {
  state.deadlineMs = nowMs + pauseMs + config.timeLimitMs;
}

export function makeRecoveryDue({ state, config }: Turn): void {
  state.recovery.isDue = config.hasRecover;
}

export function becomeReady({ state, nowMs }: Turn): void {
  state.readySinceMs ??= nowMs;
  if (state.phase === 'starting') state.phase = 'working';
}

/** Only the first fault counts. */
export function noteFirstFault(turn: Turn): void {
  const { state, config, nowMs } = turn;
  if (state.firstFaultMs !== null) return;
  state.firstFaultMs = nowMs;
  if (config.watchMs !== undefined) state.deadlineMs = Math.max(state.deadlineMs, nowMs + config.watchMs);
  if (!config.failure || !isBeforeFirstFault(state)) return;
  state.phase = 'faulted';
  grantTime(turn, config.failure.atMostMs ?? config.failure.forMs);
}

export function heal(turn: Turn): void {
  const { state, config, nowMs, orders } = turn;
  orders.push({ type: 'heal' }, { type: 'forget-attempts' });
  makeRecoveryDue(turn);
  Object.assign(state, { phase: 'healed', isSupervised: true });
  state.last.activityMs = state.last.startMs = nowMs;
  // The longer the failure, the longer the pause that a client which backs off is now in.
  const overtimeMs = nowMs - (state.firstFaultMs ?? 0) - (config.failure?.forMs ?? 0);
  grantTime(turn, 2 * Math.max(0, overtimeMs));
}

/** @param graceMs How long the process may take to go. */
export function recoverFromKill(turn: Turn, graceMs: number): void {
  const { state } = turn;
  state.kills += 1;
  state.isSupervised = true;
  if (isBeforeFirstFault(state)) state.phase = 'healed';
  grantTime(turn, graceMs);
}

export function read({ state, nowMs, orders }: Turn, stoppedBy: RunState['stoppedBy'] = null): void {
  Object.assign(state, { phase: 'reading', stoppedBy });
  state.last.readMs = nowMs;
  for (const process of state.processes) if (process.role === 'command') process.status = 'ended';
  orders.push({ type: 'read' });
}

export function drain({ state }: Turn): void {
  state.phase = 'draining';
  state.reads += 1;
}

export function lift(turn: Turn): void {
  const { state, config, progress, nowMs, orders } = turn;
  orders.push({ type: 'lift' }, { type: 'forget-attempts' });
  // No lifting shortens a wait that the client has been told of.
  if (progress.retryAfterLeftMs <= 0) makeRecoveryDue(turn);
  Object.assign(state, { isLifted: true, stoppedBy: null, reads: 0 });
  state.last.activityMs = nowMs;
  state.deadlineMs = nowMs + (config.watchMs ?? config.timeLimitMs);
  drain(turn);
}

export function finish({ state }: Turn): void {
  state.phase = 'over';
}

function isBeforeFirstFault({ phase }: RunState): boolean {
  return phase === 'starting' || phase === 'working';
}
