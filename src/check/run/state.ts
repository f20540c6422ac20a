import type { ClientRun } from '../../judge/history.ts';
import type { Signal } from '../worker/program.ts';

/** With `skipsBackoff`, a failure lasts until a row has had this many attempts. */
const MOST_ATTEMPTS_IN_FAILURE = 30;
/** A client's next pause may be this many times its last, which allows for doubling and jitter. */
const BACKOFF_GROWTH = 3;

export interface ProcessSpec {
  /** Unique within the run. */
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
  /** The time limit until the first attempt. */
  startLimitMs: number;
  idleMs: number;
  /** From a process's start to its first attempt, and from a failed attempt to its retry, as earlier trials showed. */
  startUpMs: number;
  firstPauseMs: number;
  reruns: number;
  isSupervised: boolean;
  /** `--recover` runs during the failure too, so that long backoffs pass. */
  skipsBackoff: boolean;
  /** The client cannot connect from the start, and for this long. */
  unreachableMs?: number;
}

export interface ProcessState extends ProcessSpec {
  /** Only a service is `starting`, until it is ready. One that is `dying` has been signalled, and has not gone yet. */
  status: 'due' | 'starting' | 'up' | 'dying' | 'ended';
  isPaused: boolean;
  /** If it is due, the earliest time for its start. */
  dueMs: number;
  /** How many of its last starts in a row have failed. */
  failures: number;
  /** How a command ended, until that has been acted on. */
  exit: { exitCode: number; wasKilled: boolean; atMs: number } | null;
}

export interface RunState {
  /** `failing`: a failure has begun that lasts until it is mended. A fault that passes leaves the run `working`. */
  phase: 'working' | 'failing' | 'reading' | 'over';
  /** The lasting failure, once it has begun. A run has at most one. `isWait`: it is a `Retry-After` too long to sit out. */
  failure: { sinceMs: number; endsMs: number; isWait: boolean; wasOutlasted: boolean } | null;
  processes: ProcessState[];
  /** Why the run was cut short, if it was. */
  stoppedBy: ClientRun['stoppedBy'];
  /** The command's last exit code. Null while it runs, and if it was stopped. */
  exitCode: number | null;
  /** After a kill or a mended failure, whatever fails is started again. */
  isSupervised: boolean;
  /** How many kills there have been. A failure of the client's own store counts as one. */
  kills: number;
  /** What the client writes to is failing. */
  isStoreFailing: boolean;
  /** When a child was last killed alone, while its parent lives. */
  childKilledMs: number | null;
  deadlineMs: number;
  /** When a service first got ready. */
  readySinceMs: number | null;
  /** The latest of each. Activity is an attempt's arrival or end, or a process's start. Trouble is a kill, a pause or a mending. */
  last: { activityMs: number; arrivalMs: number | null; startMs: number; troubleMs: number; readMs: number };
  /** How many reads have found rows unfinished. */
  reads: number;
  /** How many reruns and recoveries there have been since the work last got further, and how much was left then. */
  tries: { reruns: number; recoveries: number; workLeft: number };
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
  /** Some create or refresh has no result yet, and was not refused. */
  readonly isUndone: boolean;
  /** Some attempt was refused, so the client may keep that job, and fail, for good. */
  readonly hasRefusal: boolean;
  /** Falls whenever the client tries or finishes something new. */
  readonly workLeft: number;
  /** An attempt is on its way, and not parked. */
  readonly isCalling: boolean;
  /** The client is waiting for an answer, though that may never come. */
  readonly isWaiting: boolean;
  /** Until every `Retry-After` that is short enough to sit out has passed. Negative since then. */
  readonly retryAfterLeftMs: number;
  /** The longest time between two failed attempts at one work. */
  readonly longestBackoffMs: number;
  /** The most attempts at one work. */
  readonly mostAttempts: number;
}

/** Something that has happened. A fault that passes has `struck`, and one that lasts has `blocked` an attempt. */
export type Input =
  | { type: 'tick' | 'arrived' | 'finished' | 'struck' | 'too-many-strays' | 'child-killed' | 'recovered' }
  /** `excused`: the client has been put off so often that it may give up. */
  | { type: 'store-failed' | 'store-mended' | 'excused' }
  | { type: 'blocked'; isWait: boolean }
  /** An operation has gone past the most attempts allowed. A service that backs off may. */
  | { type: 'runaway'; isAllowed: boolean }
  | { type: 'counted'; count: number }
  | { type: 'ready'; name: string }
  | { type: 'signalled'; name: string; signal: Signal }
  | { type: 'exited'; name: string; exitCode: number; wasKilled: boolean }
  /** `isLacking`: a row that was not refused is undone, or not stored. */
  | { type: 'read'; isLacking: boolean };

/** Something for the driver to do. */
export type Order =
  | { type: 'start' | 'resume' | 'terminate'; name: string }
  /** `read` stops the commands first. `count` runs `--pending`. */
  | { type: 'mend' | 'read' | 'count' | 'recover' };

/** One step's working copy of the state, with what it may consult and the orders that it has given. */
export interface Turn {
  readonly state: RunState;
  readonly config: RunConfig;
  readonly progress: Progress;
  readonly nowMs: number;
  readonly orders: Order[];
}

export function firstState({ processes, timeLimitMs, isSupervised, unreachableMs }: RunConfig): RunState {
  return {
    phase: unreachableMs ? 'failing' : 'working',
    failure: unreachableMs ? { sinceMs: 0, endsMs: unreachableMs, isWait: false, wasOutlasted: false } : null,
    processes: processes.map((spec) => ({
      ...spec,
      status: 'due',
      isPaused: false,
      dueMs: 0,
      failures: 0,
      exit: null,
    })),
    stoppedBy: null,
    exitCode: null,
    isSupervised,
    kills: 0,
    isStoreFailing: false,
    childKilledMs: null,
    deadlineMs: timeLimitMs,
    readySinceMs: null,
    last: { activityMs: 0, arrivalMs: null, startMs: 0, troubleMs: 0, readMs: 0 },
    reads: 0,
    tries: { reruns: 0, recoveries: 0, workLeft: Number.POSITIVE_INFINITY },
    pending: { isAsking: false, askedMs: 0, asks: 0, count: null, zeros: null },
    recovery: { isDue: false, status: 'none', startedMs: 0, endedMs: Number.NEGATIVE_INFINITY },
  };
}

export function hasService({ processes }: RunState): boolean {
  return processes.some(({ role }) => role === 'service');
}

/** The client has called, or we have done something to it. Until then it may only be slow to start. */
export function hasBegun({ last, kills, failure }: RunState): boolean {
  return last.arrivalMs !== null || kills > 0 || failure !== null;
}

/** No attempt has come for the whole of `--idle`, or of `forMs` if that is longer. */
export function isIdle(turn: Turn, forMs = 0): boolean {
  const { state, config, progress, nowMs } = turn;
  return nowMs - state.last.activityMs >= Math.max(config.idleMs, forMs) + startUpLeftMs(turn) && !progress.isCalling;
}

/** Extra time for a process that has made no attempt yet: twice its usual start-up, since the machine may be busier now. */
export function startUpLeftMs({ state: { last }, config }: Turn): number {
  return last.arrivalMs !== null && last.arrivalMs >= last.startMs ? 0 : 2 * config.startUpMs;
}

/** How long this client may pause before its next retry. */
export function nextPauseMs({ config, progress }: Turn): number {
  return BACKOFF_GROWTH * Math.max(config.firstPauseMs, progress.longestBackoffMs);
}

/** The failure goes on, with `--recover` standing for the time between the client's tries. */
export function isSkippingBackoff({ state, config, progress }: Turn): boolean {
  return state.phase === 'failing' && config.skipsBackoff && progress.mostAttempts < MOST_ATTEMPTS_IN_FAILURE;
}

/** What has been tried since the work last got further. */
export function triesOf({ state, progress: { workLeft } }: Pick<Turn, 'state' | 'progress'>): RunState['tries'] {
  return workLeft < state.tries.workLeft ? { reruns: 0, recoveries: 0, workLeft } : state.tries;
}

/** Grants the whole time limit again, after `pauseMs`. */
export function grantTime({ state, config, nowMs }: Turn, pauseMs = 0): void {
  state.deadlineMs = Math.max(state.deadlineMs, nowMs + pauseMs + config.timeLimitMs);
}

/** Notes a kill, a pause or the end of a failure, after which `--recover` is due. */
export function noteTrouble({ state, config, nowMs }: Turn): void {
  state.recovery.isDue = config.hasRecover;
  state.last.activityMs = state.last.troubleMs = nowMs;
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
