// The changes of phase. Nothing else sets one.
import type { RunState, Turn } from './state.ts';

/** Grants the whole time limit again, after `pauseMs`. */
export function grantTime({ state, script, nowMs }: Turn, pauseMs = 0): void {
  state.deadlineMs = nowMs + pauseMs + script.timeLimitMs;
}

export function callForRecovery({ state, script }: Turn): void {
  state.recovery.isDue = script.hasRecover;
}

export function becomeReady({ state, nowMs }: Turn): void {
  state.readySinceMs ??= nowMs;
  if (state.phase === 'starting') state.phase = 'working';
}

/** Only the first fault counts. */
export function beginTrouble(turn: Turn): void {
  const { state, script, nowMs } = turn;
  if (state.troubleSinceMs !== null) return;
  state.troubleSinceMs = nowMs;
  if (script.watchMs !== undefined) state.deadlineMs = Math.max(state.deadlineMs, nowMs + script.watchMs);
  if (!script.failure || !isBeforeTrouble(state)) return;
  state.phase = 'faulted';
  grantTime(turn, script.failure.atMostMs ?? script.failure.forMs);
}

export function heal(turn: Turn): void {
  const { state, script, nowMs, orders } = turn;
  orders.push({ type: 'heal' }, { type: 'forget-attempts' });
  callForRecovery(turn);
  Object.assign(state, { phase: 'healed', isSupervised: true });
  state.last.activityMs = state.last.startMs = nowMs;
  // The longer the failure, the longer the pause that a client which backs off is now in.
  const overtimeMs = nowMs - (state.troubleSinceMs ?? 0) - (script.failure?.forMs ?? 0);
  grantTime(turn, 2 * Math.max(0, overtimeMs));
}

/** @param graceMs How long the process may take to go. */
export function recoverFromKill(turn: Turn, graceMs: number): void {
  const { state } = turn;
  state.kills += 1;
  state.isSupervised = true;
  if (isBeforeTrouble(state)) state.phase = 'healed';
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
  const { state, script, progress, nowMs, orders } = turn;
  orders.push({ type: 'lift' }, { type: 'forget-attempts' });
  // No lifting shortens a wait that the client has been told of.
  if (progress.retryAfterLeftMs <= 0) callForRecovery(turn);
  Object.assign(state, { isLifted: true, stoppedBy: null, reads: 0 });
  state.last.activityMs = nowMs;
  state.deadlineMs = nowMs + (script.watchMs ?? script.timeLimitMs);
  drain(turn);
}

export function finish({ state }: Turn): void {
  state.phase = 'over';
}

function isBeforeTrouble({ phase }: RunState): boolean {
  return phase === 'starting' || phase === 'working';
}
