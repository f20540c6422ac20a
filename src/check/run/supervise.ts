// Which processes to start, and when. It is what a process supervisor, a queue or cron would do.
import { growingPauseMs } from './durations.ts';
import { hasService, type ProcessState, type RunState, type Turn } from './state.ts';
import { grantTime, heal, read } from './transitions.ts';

export function startWhatIsDue({ state, config, nowMs, orders }: Turn): void {
  // It would take away the leases of the new process too.
  if (state.recovery.status !== 'none') return;
  for (const process of state.processes) {
    if (process.status !== 'due' || process.dueMs > nowMs) continue;
    const needed = servicesBefore(process, state);
    if (needed.every(isUp)) {
      process.status = process.role === 'service' ? 'starting' : 'up';
      state.last.activityMs = state.last.startMs = nowMs;
      orders.push({ type: 'forget-attempts' }, { type: 'start', name: process.name });
    } else if (process.role === 'command') {
      // A standby may wait for the other copy's lock, and never get ready.
      const isStandby = someReplica(state, isUp) && nowMs - (state.readySinceMs ?? nowMs) > config.idleMs;
      if (isStandby || needed.some(({ status }) => status === 'ended')) process.status = 'ended';
    }
  }
}

/** After a kill, a service may be unable to start until a lock has expired, and a supervisor would keep trying. */
export function afterServiceExit(turn: Turn, service: ProcessState, wasKilled: boolean): void {
  const { state, nowMs } = turn;
  if (state.kills > 0) {
    service.failures = wasKilled ? 0 : service.failures + 1;
    Object.assign(service, { status: 'due', dueMs: nowMs + growingPauseMs(service.failures) });
    return;
  }
  // One copy may leave the work to another.
  const isAlone = !someReplica(state, ({ status }) => status !== 'ended');
  if (isAlone && state.phase === 'reading') state.stoppedBy ??= 'service-died';
  else if (isAlone) read(turn, 'service-died');
}

/** Once every copy of the command has ended, decides whether it is run again. */
export function afterCommands(turn: Turn): void {
  const { state, config, progress } = turn;
  const exits = state.processes.flatMap(({ exit }) => exit ?? []);
  if (exits.length === 0 || isCommandBusy(state)) return;
  for (const process of state.processes) process.exit = null;
  // Of two copies, one may leave with any exit code, so long as the other does the work.
  const failed = exits.find(({ exitCode }) => exitCode !== 0);
  const isCovered = exits.some(({ exitCode }) => exitCode === 0) && (hasService(state) || !progress.isUndone);
  const exitCode = failed && !isCovered ? failed.exitCode : 0;
  state.exitCode = exitCode;

  if (exits.some(({ wasKilled }) => wasKilled)) return void runCommandAgain(turn, { isItsFault: false });
  // A command that gave up during the failure is run again once the API is back. One that only feeds a service has not.
  if (state.phase === 'faulted' && !(hasService(state) && exitCode === 0)) {
    heal(turn);
    const mayHaveLeftWork = !config.failure?.isUnseen && progress.isUndone;
    if (exitCode !== 0 || mayHaveLeftWork) runCommandAgain(turn, { isItsFault: false });
    return;
  }
  if (exitCode === 0 || state.isLifted || progress.isBlocked) return;
  if (state.isSupervised) runCommandAgain(turn, { isItsFault: true });
  else if (takeRerun(turn)) grantTime(turn, runCommandAgain(turn, { isItsFault: true }));
}

/** In a replica that is ready, if there is one. Returns the pause before it. */
export function runCommandAgain(turn: Turn, blame: Blame): number {
  const commands = turn.state.processes.filter(({ role }) => role === 'command');
  const command = commands.find((one) => servicesBefore(one, turn.state).every(isUp)) ?? commands[0];
  return command ? scheduleAgain(turn, command, blame) : 0;
}

/** A command that failed by itself waits longer each time. */
interface Blame {
  isItsFault: boolean;
}

export function scheduleAgain({ state, progress, nowMs }: Turn, command: ProcessState, { isItsFault }: Blame): number {
  command.failures = isItsFault ? command.failures + 1 : 0;
  const pauseMs = Math.max(growingPauseMs(command.failures), state.isLifted ? 0 : progress.retryAfterLeftMs);
  Object.assign(command, { status: 'due', dueMs: nowMs + pauseMs, exit: null });
  state.exitCode = null;
  return pauseMs;
}

/** A queue counts tries for each job, so the count starts again whenever a run gets further. */
function takeRerun({ state, config, progress }: Turn): boolean {
  if (state.firstFaultMs === null) return false;
  if (progress.workLeft < state.reruns.leastWork) state.reruns = { left: config.reruns, leastWork: progress.workLeft };
  state.reruns.left -= 1;
  return state.reruns.left >= 0;
}

export function isCommandBusy({ processes }: RunState): boolean {
  return processes.some(({ role, status }) => role === 'command' && status !== 'ended');
}

/** Whether this is true of every service of some replica. */
export function someReplica({ processes }: RunState, holds: (service: ProcessState) => boolean): boolean {
  return processes.some(({ replica }) =>
    processes.every((one) => one.replica !== replica || one.role === 'command' || holds(one)),
  );
}

export function isUp({ status }: ProcessState): boolean {
  return status === 'up';
}

function servicesBefore(process: ProcessState, { processes }: RunState): ProcessState[] {
  const earlier = processes.slice(0, processes.indexOf(process));
  return earlier.filter(({ role, replica }) => role === 'service' && replica === process.replica);
}
