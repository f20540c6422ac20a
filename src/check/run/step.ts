import { DEPLOY_GRACE_MS, POOL_NOTICES_MS } from './durations.ts';
import { afterReading, beginFailure, mendIfDue, read, readIfDrained, shortenFailure } from './phases.ts';
import { countIfDue, noteCount, noteRecovery, recoverIfDue } from './queue.ts';
import {
  grantTime,
  hasService,
  type Input,
  isUp,
  noteTrouble,
  type Order,
  type ProcessState,
  type RunState,
  someReplica,
  type Turn,
} from './state.ts';
import { afterCommands, afterServiceExit, resumeIfDue, runCommandAgain, startWhatIsDue } from './supervise.ts';

const PARTS = [resumeIfDue, afterCommands, mendIfDue, recoverIfDue, readIfDrained, startWhatIsDue, countIfDue];
/** These inputs skip `PARTS`, which would otherwise fold the whole history again for each call of a long batch. */
const ABOUT_ONE_ATTEMPT: Input['type'][] = ['arrived', 'finished', 'struck', 'blocked'];

/** What a run does next. It is pure: the time, and how far the work has got, are given to it. */
export function step(
  before: RunState,
  input: Input,
  given: Pick<Turn, 'config' | 'progress' | 'nowMs'>,
): { state: RunState; orders: Order[] } {
  const turn: Turn = { ...given, state: copyOf(before), orders: [] };
  if (before.phase !== 'over') note(turn, input);
  if (!ABOUT_ONE_ATTEMPT.includes(input.type)) for (const part of PARTS) if (isLive(turn.state)) part(turn);
  return { state: turn.state, orders: turn.orders };
}

/** The client is at work, as far as we know. */
export function isLive({ phase }: RunState): boolean {
  return phase === 'working' || phase === 'failing';
}

function copyOf(state: RunState): RunState {
  const { processes, last, pending, recovery } = state;
  const parts = { last: { ...last }, pending: { ...pending }, recovery: { ...recovery } };
  return { ...state, ...parts, processes: processes.map((one) => ({ ...one })) };
}

function note(turn: Turn, input: Input): void {
  const { state, config, nowMs } = turn;
  const process = state.processes.find(({ name }) => 'name' in input && name === input.name) as ProcessState;
  switch (input.type) {
    case 'arrived':
      state.last.activityMs = state.last.arrivalMs = nowMs;
      break;
    case 'finished':
      state.last.activityMs = nowMs;
      break;
    case 'struck':
      grantTime(turn);
      break;
    case 'blocked':
      beginFailure(turn, input.isWait);
      break;
    case 'store-failed':
      state.isStoreFailing = true;
      noteKill(turn, 0);
      break;
    case 'store-mended':
      state.isStoreFailing = false;
      noteTrouble(turn);
      grantTime(turn);
      break;
    case 'excused':
      state.isSupervised = true;
      break;
    case 'runaway':
      if (state.isStoreFailing || (input.isAllowed && config.skipsBackoff)) break;
      if (state.phase === 'failing') shortenFailure(turn, input.isAllowed);
      else if (isLive(state) && !input.isAllowed) read(turn, 'max-attempts');
      break;
    case 'too-many-strays':
      if (isLive(state)) read(turn, 'strays');
      break;
    case 'ready':
      if (process.status !== 'starting') break;
      process.status = 'up';
      state.last.activityMs = nowMs;
      if (someReplica(state, isUp)) state.readySinceMs ??= nowMs;
      break;
    case 'signalled':
      process.isPaused = input.signal === 'SIGSTOP';
      if (process.isPaused) noteTrouble(turn);
      else noteKill(turn, input.signal === 'SIGTERM' ? DEPLOY_GRACE_MS : 0, process);
      break;
    case 'child-killed':
      state.childKilledMs = nowMs;
      noteKill(turn, config.hasRecover ? POOL_NOTICES_MS : 0);
      break;
    case 'exited':
      // A command that we stopped has no exit of its own.
      if (process.status === 'ended') break;
      Object.assign(process, { status: 'ended', isPaused: false });
      if (input.wasKilled || state.childKilledMs !== null) noteTrouble(turn);
      state.childKilledMs = null;
      if (process.role === 'service') afterServiceExit(turn, process, input.wasKilled);
      else process.exit = { exitCode: input.exitCode, wasKilled: input.wasKilled, atMs: nowMs };
      break;
    case 'counted':
      noteCount(turn, input.count);
      break;
    case 'recovered':
      noteRecovery(turn);
      break;
    case 'read':
      afterReading(turn, input.isLacking);
      if (isLive(state) && !hasService(state)) runCommandAgain(turn, { isItsFault: true });
  }
}

/** @param graceMs How long the process may take to go. */
function noteKill(turn: Turn, graceMs: number, process?: ProcessState): void {
  const { state, nowMs } = turn;
  if (process) process.status = 'dying';
  state.last.activityMs = nowMs;
  state.kills += 1;
  state.isSupervised = true;
  grantTime(turn, graceMs);
}
