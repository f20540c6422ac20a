// Which processes to start, and when. It is what a process supervisor, a queue or cron would do.
import { COUNT_EVERY_MS, growingPauseMs, WATCH_MS } from './durations.ts';
import { mend, read } from './phases.ts';
import {
  grantTime,
  hasBegun,
  hasService,
  isCommandBusy,
  isIdle,
  isSkippingBackoff,
  isUp,
  noteTrouble,
  type ProcessState,
  type RunState,
  someReplica,
  type Turn,
  triesOf,
} from './state.ts';

export function startWhatIsDue({ state, config, nowMs, orders }: Turn): void {
  // Start nothing while `--recover` runs: it would expire the new leases.
  if (state.recovery.status !== 'none') return;
  for (const process of state.processes) {
    if (process.status !== 'due' || process.dueMs > nowMs) continue;
    const needed = servicesBefore(process, state);
    if (needed.every(isUp)) {
      process.status = process.role === 'service' ? 'starting' : 'up';
      state.last.activityMs = state.last.startMs = nowMs;
      orders.push({ type: 'start', name: process.name });
    } else if (process.role === 'command') {
      // A standby may wait for the other copy's lock, and never get ready.
      const isStandby = someReplica(state, isUp) && nowMs - (state.readySinceMs ?? nowMs) > config.idleMs;
      if (isStandby || needed.some(({ status }) => status === 'ended')) process.status = 'ended';
    }
  }
}

/** A service may die of a trial's failure, and may then be unable to start until a lock has expired. A supervisor keeps trying. */
export function afterServiceExit(turn: Turn, service: ProcessState, wasKilled: boolean): void {
  const { state, config, nowMs } = turn;
  // One copy may leave the work to another.
  if (state.kills === 0 && someReplica(state, ({ status }) => status !== 'ended')) return;
  if (!config.hasBaseline || !hasBegun(state)) {
    if (state.phase === 'reading') state.stoppedBy ??= 'service-died';
    else read(turn, 'service-died');
    return;
  }
  if (state.phase === 'failing' && !wasKilled) mend(turn);
  if (!state.isSupervised) noteTrouble(turn);
  state.isSupervised = true;
  service.failures = wasKilled ? 0 : service.failures + 1;
  Object.assign(service, { status: 'due', dueMs: nowMs + growingPauseMs(service.failures) });
}

/** Once every copy of the command has ended, decides whether it is run again. */
export function afterCommands(turn: Turn): void {
  const { state, config, progress, nowMs } = turn;
  const exits = state.processes.flatMap(({ exit }) => exit ?? []);
  if (exits.length === 0 || isCommandBusy(state)) return;
  // We may hear of an exit before we hear that its last attempt was given up, which can begin a failure.
  const isFresh = exits.some(({ wasKilled, atMs }) => !wasKilled && nowMs < atMs + COUNT_EVERY_MS);
  if (isFresh && !hasService(state) && progress.isWaiting) return;
  for (const process of state.processes) process.exit = null;
  // Of two copies, one may leave with any exit code, so long as the other does the work.
  const failed = exits.find(({ exitCode }) => exitCode !== 0);
  const isCovered = exits.some(({ exitCode }) => exitCode === 0) && (hasService(state) || !progress.isUndone);
  const exitCode = failed && !isCovered ? failed.exitCode : 0;
  state.exitCode = exitCode;

  if (exits.some(({ wasKilled }) => wasKilled)) runCommandAgain(turn, { isItsFault: false });
  // A command that has only fed a service has not given up.
  else if (state.phase === 'failing' && (exitCode !== 0 || !hasService(state))) {
    const hasTried = (state.last.arrivalMs ?? -1) >= state.last.startMs;
    if (exitCode !== 0 && hasTried && isSkippingBackoff(turn)) noteTrouble(turn);
    else mend(turn);
    if (exitCode !== 0 || progress.isUndone) runCommandAgain(turn, { isItsFault: false });
  } else if (exitCode === 0 || (progress.hasRefusal && !progress.isUndone)) return;
  else if (state.isSupervised) runCommandAgain(turn, { isItsFault: true });
  // A queue counts tries for each job, so the count starts again whenever a run gets further.
  else if (config.hasBaseline && triesOf(turn).reruns < config.reruns) {
    state.tries = { ...triesOf(turn), reruns: triesOf(turn).reruns + 1 };
    // The job may be waiting for its next due time. A service would take it before a `Retry-After` had passed.
    state.recovery.isDue ||= config.hasRecover && !hasService(state);
    grantTime(turn, runCommandAgain(turn, { isItsFault: true }));
  }
}

/** A paused copy sleeps until the others have finished, or have stood still. Meanwhile one that fails is run again. */
export function resumeIfDue(turn: Turn): void {
  const { state, config, progress, nowMs, orders } = turn;
  const paused = state.processes.find(({ isPaused }) => isPaused);
  if (!paused) return;
  const others = state.processes.filter(({ role, replica }) => role === 'command' && replica !== paused.replica);
  for (const command of others) if (command.exit?.exitCode) scheduleAgain(turn, command, { isItsFault: true });
  const haveFinished = hasService(state)
    ? !progress.isUndone && isIdle(turn)
    : others.every(({ status }) => status === 'ended');
  const stillMs = nowMs - Math.max(state.last.troubleMs, state.last.arrivalMs ?? 0);
  if (!haveFinished && stillMs < WATCH_MS + config.startUpMs) return;
  paused.isPaused = false;
  state.last.activityMs = nowMs;
  orders.push({ type: 'resume', name: paused.name });
  grantTime(turn);
}

/** A command that failed by itself waits longer each time. */
interface Blame {
  isItsFault: boolean;
}

/** In a replica that is ready, if there is one. Returns the pause before it. */
export function runCommandAgain(turn: Turn, blame: Blame): number {
  const commands = turn.state.processes.filter(({ role }) => role === 'command');
  const command = commands.find((one) => servicesBefore(one, turn.state).every(isUp)) ?? commands[0];
  return command ? scheduleAgain(turn, command, blame) : 0;
}

function scheduleAgain({ state, progress, nowMs }: Turn, command: ProcessState, { isItsFault }: Blame): number {
  command.failures = isItsFault ? command.failures + 1 : 0;
  const pauseMs = Math.max(growingPauseMs(command.failures), progress.retryAfterLeftMs);
  Object.assign(command, { status: 'due', dueMs: nowMs + pauseMs, exit: null });
  state.exitCode = null;
  return pauseMs;
}

function servicesBefore(process: ProcessState, { processes }: RunState): ProcessState[] {
  const earlier = processes.slice(0, processes.indexOf(process));
  return earlier.filter(({ role, replica }) => role === 'service' && replica === process.replica);
}
