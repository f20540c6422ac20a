import type { Signal } from '../../client/program.ts';
import type { ClientRun } from '../../judge/history.ts';

/**
 * - `starting`: no service is ready yet.
 * - `working`: the client does its work, and meets whatever faults are armed.
 * - `faulted`: a failure that the trial will end has begun.
 * - `healed`: that failure has ended, or a process has been killed. Whatever fails now is started again.
 * - `reading`: the client seems to be done, and its results are being read.
 * - `draining`: some rows were not finished, and may yet be.
 */
export type Phase = 'starting' | 'working' | 'faulted' | 'healed' | 'reading' | 'draining' | 'over';

export interface ProcessSpec {
  /** Its own within the run. */
  name: string;
  role: 'command' | 'service';
  replica: number;
}

/** What does not change during a run. Times are in milliseconds since its start. */
export interface RunConfig {
  /** Each starts once the services before it in its replica are ready. */
  processes: ProcessSpec[];
  hasBaseline: boolean;
  /** Whether the user has given `--pending`, and `--recover`. */
  hasPending: boolean;
  hasRecover: boolean;
  timeLimitMs: number;
  readyLimitMs: number;
  idleMs: number;
  /** From a process's start to its first attempt. */
  startUpMs: number;
  reruns: number;
  isSupervised: boolean;
  failure?: FailureTimes;
  /** While a row is blocked, the run ends this long after its first fault, since a sound client may wait for far longer. */
  watchMs?: number;
}

/** A failure lasts until the client gives up, or for `forMs`. */
export interface FailureTimes {
  forMs: number;
  /** It goes on up to this long for a client that may have retries left, to show what it does when they run out. */
  atMostMs?: number;
  /** No attempt gets through to show when it began, so it is timed from the start, and exit 0 is taken at its word. */
  isUnseen?: boolean;
}

export interface ProcessState extends ProcessSpec {
  /** Only a service is `starting`, until it is ready. One that is `dying` has been signalled, and has not gone yet. */
  status: 'due' | 'starting' | 'up' | 'dying' | 'ended';
  /** When it got SIGSTOP, until it is resumed. */
  pausedSinceMs: number | null;
  /** If it is due, the earliest time for its start. */
  dueMs: number;
  /** How many of its last starts in a row have failed. */
  failures: number;
  /** How a command ended, until that has been acted on. */
  exit: { exitCode: number; wasKilled: boolean } | null;
}

export interface RunState {
  phase: Phase;
  processes: ProcessState[];
  /** Why the run was cut short, if it was. */
  stoppedBy: ClientRun['stoppedBy'];
  /** The command's last. Null while it runs, and if it was stopped. */
  exitCode: number | null;
  isSupervised: boolean;
  /** A failure that would never have ended has been lifted, to see whether other rows were lost or only waiting. */
  isLifted: boolean;
  kills: number;
  /** When a child was last killed alone, while its parent lives. */
  childKilledMs: number | null;
  deadlineMs: number;
  /** When a service first got ready, and when a fault first hit. */
  readySinceMs: number | null;
  firstFaultMs: number | null;
  /** The latest of each. Activity is an attempt's arrival or end, or a process's start. */
  last: { activityMs: number; arrivalMs: number | null; startMs: number; chargeMs: number; readMs: number };
  /** How many reads in a row have found rows unfinished. */
  reads: number;
  /** What is left of `--reruns`, and the least work that a run has left. */
  reruns: { left: number; leastWork: number };
  /** The runs of `--pending`. */
  pending: {
    isAsking: boolean;
    /** When the latest began, and how many there have been since anything happened. */
    askedMs: number;
    asks: number;
    count: number | null;
    /** When the first and the last of its latest zeros in a row were asked for. */
    zeros: { fromMs: number; toMs: number } | null;
  };
  /** The runs of `--recover`. One is due after a kill, a pause or a failure. One that is `unsticking` runs because nothing moves. */
  recovery: { isDue: boolean; status: 'none' | 'running' | 'unsticking'; startedMs: number; endedMs: number };
}

/** What the journal says of the client's work. */
export interface Progress {
  /** Some create or refresh has no result yet, blocked or not. */
  readonly isUndone: boolean;
  /** Some row cannot be finished, so the client may rightly stop. */
  readonly isBlocked: boolean;
  /** Falls whenever the client tries or finishes something new. */
  readonly workLeft: number;
  /** An attempt is on its way, and not parked. */
  readonly isCalling: boolean;
  /** The client is waiting for an answer, though that may never come. */
  readonly isWaiting: boolean;
  /** Until every `Retry-After` has passed. Negative since then. */
  readonly retryAfterLeftMs: number;
  /** A lasting failure has yet to show what the client does when its retries run out. */
  readonly mayHaveRetriesLeft: boolean;
  /** The longest time between two failed attempts at one work. */
  readonly longestBackoffMs: number;
}

/** Something that has happened. */
export type Input =
  | { type: 'tick' | 'arrived' | 'first-fault' }
  | { type: 'finished'; wasBilled: boolean }
  /** An operation has gone past the most attempts allowed. */
  | { type: 'runaway'; backsOff: boolean }
  | { type: 'too-many-strays' | 'child-killed' | 'recovered' }
  | { type: 'counted'; count: number }
  | { type: 'ready'; name: string }
  | { type: 'signalled'; name: string; signal: Signal }
  | { type: 'exited'; name: string; exitCode: number; wasKilled: boolean }
  /** `isLacking`: a row that is not blocked is undone, or not stored. */
  | { type: 'read'; isLacking: boolean };

/** Something for the driver to do. */
export type Order =
  | { type: 'start' | 'resume'; name: string }
  /** `heal` ends the trial's failure, and `lift` every other. `read` stops the commands first. `count` runs `--pending`. */
  | { type: 'heal' | 'lift' | 'read' | 'count' | 'recover' | 'forget-attempts' };

/** One step's working copy of the state, with what it may consult and the orders that it has given. */
export interface Turn {
  readonly state: RunState;
  readonly config: RunConfig;
  readonly progress: Progress;
  readonly nowMs: number;
  readonly orders: Order[];
}

export function firstState({ processes, timeLimitMs, isSupervised, reruns }: RunConfig): RunState {
  return {
    phase: processes.some(({ role }) => role === 'service') ? 'starting' : 'working',
    processes: processes.map((spec) => ({
      ...spec,
      status: 'due',
      pausedSinceMs: null,
      dueMs: 0,
      failures: 0,
      exit: null,
    })),
    stoppedBy: null,
    exitCode: null,
    isSupervised,
    isLifted: false,
    kills: 0,
    childKilledMs: null,
    deadlineMs: timeLimitMs,
    readySinceMs: null,
    firstFaultMs: null,
    last: { activityMs: 0, arrivalMs: null, startMs: 0, chargeMs: 0, readMs: 0 },
    reads: 0,
    reruns: { left: reruns, leastWork: Number.POSITIVE_INFINITY },
    pending: { isAsking: false, askedMs: 0, asks: 0, count: null, zeros: null },
    recovery: { isDue: false, status: 'none', startedMs: 0, endedMs: Number.NEGATIVE_INFINITY },
  };
}

export function hasService({ processes }: RunState): boolean {
  return processes.some(({ role }) => role === 'service');
}

/** No service has ever been ready, and no kill is to blame. */
export function isUnready(state: RunState): boolean {
  return hasService(state) && state.readySinceMs === null && state.kills === 0;
}

export function isPaused({ pausedSinceMs }: ProcessState): boolean {
  return pausedSinceMs !== null;
}

/** No attempt has come for the whole of `--idle`. A process that has made none yet may still be starting. */
export function isIdle({ state, config, progress, nowMs }: Turn, moreMs = 0): boolean {
  const startUpMs = hasCalledSinceStart(state) ? 0 : config.startUpMs;
  return nowMs - state.last.activityMs >= config.idleMs + startUpMs + moreMs && !progress.isCalling;
}

export function hasCalledSinceStart({ last }: RunState): boolean {
  return last.arrivalMs !== null && last.arrivalMs >= last.startMs;
}
