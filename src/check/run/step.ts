import {
  BACKOFF_GROWTH,
  DEPLOY_GRACE_MS,
  FIRST_ATTEMPT_MS,
  growingPauseMs,
  POOL_NOTICES_MS,
  STANDSTILL_MS,
  WATCH_MS,
} from './durations.ts';
import { countIfDue, isEmpty, noteCount, noteRecovery, recoverIfDue, staysEmpty } from './queue.ts';
import {
  hasService,
  type Input,
  isIdle,
  isPaused,
  isUnready,
  type Order,
  type ProcessState,
  type Progress,
  type RunConfig,
  type RunState,
  type Turn,
} from './state.ts';
import {
  afterCommands,
  afterServiceExit,
  isCommandBusy,
  isUp,
  runCommandAgain,
  scheduleAgain,
  someReplica,
  startWhatIsDue,
} from './supervise.ts';
import {
  becomeReady,
  drain,
  finish,
  grantTime,
  heal,
  lift,
  makeRecoveryDue,
  noteFirstFault,
  read,
  recoverFromKill,
} from './transitions.ts';

const PARTS = [resumeIfDue, afterCommands, endFailureIfDue, recoverIfDue, readIfDone, startWhatIsDue, countIfDue];

/** What a run does next. It is pure: the time, and how far the work has got, are given to it. */
export function step(
  before: RunState,
  input: Input,
  given: { config: RunConfig; progress: Progress; nowMs: number },
): { state: RunState; orders: Order[] } {
  const turn: Turn = { ...given, state: copyOf(before), orders: [] };
  if (before.phase !== 'over') note(turn, input);
  // An attempt only moves the clocks on, so a long batch is not folded for each of its calls.
  if (!['arrived', 'finished', 'first-fault'].includes(input.type)) {
    for (const part of PARTS) if (isLive(turn.state)) part(turn);
  }
  return { state: turn.state, orders: turn.orders };
}

/** The client is at work, as far as we know. */
export function isLive({ phase }: RunState): boolean {
  return phase !== 'reading' && phase !== 'over';
}

function copyOf(state: RunState): RunState {
  const { processes, last, reruns, pending, recovery } = state;
  const parts = { last: { ...last }, reruns: { ...reruns }, pending: { ...pending }, recovery: { ...recovery } };
  return { ...state, ...parts, processes: processes.map((one) => ({ ...one })) };
}

function note(turn: Turn, input: Input): void {
  const { state, nowMs, orders } = turn;
  const process = state.processes.find(({ name }) => 'name' in input && name === input.name) as ProcessState;
  switch (input.type) {
    case 'arrived':
      state.last.activityMs = state.last.arrivalMs = nowMs;
      return;
    case 'finished':
      state.last.activityMs = nowMs;
      if (input.wasBilled) state.last.chargeMs = nowMs;
      return;
    case 'first-fault':
      noteFirstFault(turn);
      return;
    case 'runaway':
      if (state.phase === 'faulted') heal(turn);
      else if (hasService(state) && input.backsOff) orders.push({ type: 'forget-attempts' });
      else if (isLive(state)) read(turn, 'max-attempts');
      return;
    case 'too-many-strays':
      if (isLive(state)) read(turn, 'strays');
      return;
    case 'ready':
      if (process.status !== 'starting') return;
      process.status = 'up';
      state.last.activityMs = nowMs;
      if (someReplica(state, isUp)) becomeReady(turn);
      return;
    case 'signalled':
      state.last.activityMs = nowMs;
      process.pausedSinceMs = input.signal === 'SIGSTOP' ? nowMs : null;
      if (input.signal === 'SIGSTOP') makeRecoveryDue(turn);
      if (input.signal === 'SIGSTOP' || input.signal === 'SIGCONT') return;
      process.status = 'dying';
      recoverFromKill(turn, input.signal === 'SIGTERM' ? DEPLOY_GRACE_MS : 0);
      return;
    case 'child-killed':
      state.childKilledMs = nowMs;
      recoverFromKill(turn, turn.config.hasRecover ? POOL_NOTICES_MS : 0);
      return;
    case 'exited':
      // A command that we stopped has no exit of its own.
      if (process.status === 'ended') return;
      Object.assign(process, { status: 'ended', pausedSinceMs: null });
      if (input.wasKilled || state.childKilledMs !== null) makeRecoveryDue(turn);
      state.childKilledMs = null;
      if (process.role === 'service') afterServiceExit(turn, process, input.wasKilled);
      else process.exit = { exitCode: input.exitCode, wasKilled: input.wasKilled };
      return;
    case 'counted':
      noteCount(turn, input.count);
      return;
    case 'recovered':
      noteRecovery(turn);
      return;
    case 'read':
      afterReading(turn, input.isLacking);
  }
}

/** A paused copy sleeps until the others have finished, or have stood still. Meanwhile one that fails is run again. */
function resumeIfDue(turn: Turn): void {
  const { state, config, progress, nowMs, orders } = turn;
  const paused = state.processes.find(isPaused);
  if (!paused) return;
  const others = state.processes.filter(({ role, replica }) => role === 'command' && replica !== paused.replica);
  for (const command of others) if (command.exit?.exitCode) scheduleAgain(turn, command, { isItsFault: true });
  const haveFinished = hasService(state)
    ? !progress.isUndone && isIdle(turn)
    : others.every(({ status }) => status === 'ended');
  const stillMs = nowMs - Math.max(paused.pausedSinceMs as number, state.last.arrivalMs ?? 0);
  if (!haveFinished && stillMs < STANDSTILL_MS + config.startUpMs) return;
  paused.pausedSinceMs = null;
  state.last.activityMs = nowMs;
  orders.push({ type: 'resume', name: paused.name });
  grantTime(turn);
}

function endFailureIfDue(turn: Turn): void {
  const { state, config, progress, nowMs } = turn;
  if (state.phase !== 'faulted' || !config.failure) return;
  const { forMs, atMostMs = forMs } = config.failure;
  const lastedMs = nowMs - (state.firstFaultMs as number);
  const isDue = lastedMs >= atMostMs || (lastedMs >= forMs && !progress.mayHaveRetriesLeft);
  // A pause that has outgrown `--idle` is no sign that a service has given up.
  const isSilent =
    hasService(state) &&
    isIdle(turn) &&
    (!progress.mayHaveRetriesLeft || isIdle(turn, BACKOFF_GROWTH * progress.longestBackoffMs));
  if (isDue || isSilent || staysEmpty(turn)) heal(turn);
}

function readIfDone(turn: Turn): void {
  const { state } = turn;
  if (hasService(state) ? isServiceDone(turn) : !isCommandBusy(state)) read(turn);
  else if (isOutOfTime(turn)) read(turn, 'time-limit');
}

function isOutOfTime({ state, config, progress, nowMs }: Turn): boolean {
  if (nowMs >= state.deadlineMs || (isUnready(state) && nowMs >= config.readyLimitMs)) return true;
  // A client that never read the answer which told it to wait is not waiting, and gets its whole time.
  const isWatchOver = nowMs - (state.firstFaultMs ?? nowMs) >= (config.watchMs ?? Number.POSITIVE_INFINITY);
  return isWatchOver && !state.isLifted && progress.isBlocked;
}

/** A service has no exit code to say so. It is done once its queue is empty or, if we cannot see that, once it has nothing left to do and has stayed idle. */
function isServiceDone(turn: Turn): boolean {
  const { state, config, progress, nowMs } = turn;
  // With nothing failing and no work given, there is nothing to wait for.
  if (!config.hasBaseline && state.exitCode) return true;
  if (state.phase === 'faulted' || state.processes.some(isPaused) || state.recovery.status !== 'none') return false;
  const stuckMs = nowMs - Math.max(state.firstFaultMs ?? nowMs, state.last.chargeMs);
  // A failure that the trial ends blocks nothing, though its rules may not have been disarmed yet.
  const mayStop = (): boolean =>
    state.phase !== 'draining' && !config.failure && config.watchMs === undefined && progress.isBlocked;
  if (stuckMs > WATCH_MS && mayStop()) return true;
  if (isCommandBusy(state) || !someReplica(state, isUp)) return false;
  const seemsDone = (): boolean => config.hasBaseline && state.phase !== 'draining' && !progress.isUndone;
  if (staysEmpty(turn) || (isEmpty(turn) && seemsDone())) return true;
  if (!isIdle(turn)) return false;
  // Once a failure is lifted, the row that it blocked may stay queued. Only the others are waited for.
  if (state.phase === 'draining' && (!config.hasPending || state.isLifted)) {
    return nowMs >= state.last.readMs + growingPauseMs(state.reads);
  }
  const neverCalled =
    state.last.arrivalMs === null &&
    state.kills === 0 &&
    !config.failure?.isUnseen &&
    isIdle(turn, FIRST_ATTEMPT_MS - config.startUpMs);
  return mayStop() || neverCalled || (!config.hasPending && (!config.hasBaseline || !progress.isUndone));
}

function afterReading(turn: Turn, isLacking: boolean): void {
  const next = whatFollowsReading(turn, isLacking);
  const hasFailed = turn.state.exitCode !== 0;
  next(turn);
  if (turn.state.isLifted && next !== finish && hasFailed) runCommandAgain(turn, { isItsFault: next === drain });
}

function whatFollowsReading(turn: Turn, isLacking: boolean): (turn: Turn) => void {
  const { state, config, progress } = turn;
  const [isService, hasFailed, mayGoOn] = [hasService(state), state.exitCode !== 0, state.stoppedBy === null];
  if (!config.hasBaseline) return finish;
  // `--recover` is tried on a row that only the reading has shown to be missing, before that is called lost.
  const isLost = staysEmpty(turn) && (state.reads > 0 || progress.isUndone);
  const mayCome = isLacking && !isLost;
  if (state.isLifted) return mayCome && mayGoOn && (isService || (hasFailed && progress.isUndone)) ? drain : finish;
  if (progress.isBlocked) {
    // What other rows lack may be lost, or only waiting behind the blocked one. Exit 0 has said that nothing waits.
    return isLacking && (mayGoOn || state.stoppedBy === 'time-limit') && (isService || hasFailed) ? lift : finish;
  }
  // After a kill or an outage, a job comes back only when its lease or its backoff has run out.
  const mayYetStore =
    (mayCome && (state.isSupervised || config.hasPending || progress.isUndone)) ||
    state.last.activityMs > state.last.readMs;
  return isService && mayGoOn && mayYetStore ? drain : finish;
}
