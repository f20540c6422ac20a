import type { Program } from '../../client/program.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { StoredRow } from '../../judge/results/stored-row.ts';

/** The client, and how the user wants it run. */
export interface RunOptions {
  /** It does the work, or gives it to the service. A service that finds its own work needs none. */
  command?: Program;
  service?: Program;
  /** Exits 0 once the service can be given work. */
  ready?: Program;
  /** How long a service must make no attempt to count as done. */
  idleMs: number;
  /** How often a command that fails is run again, where the faults pass. */
  reruns: number;
  timeLimitMs?: number;
  maxAttempts: number;
  /** Ends the client, and rejects. */
  signal: AbortSignal;
}

/** What a trial asks of a run. */
export interface RunPlan {
  replicas?: 1 | 2;
  /** The command is run again until it exits 0. A kill, or a `failure` that has ended, does the same. */
  isSupervised?: boolean;
  failure?: LastingFailure;
  /** The run ends this long after its first fault, since a sound client may wait for far longer. */
  watchMs?: number;
  /** Which attempts a `kill` rule may strike. Default: any. */
  mayKill?(attempt: Attempt): boolean;
  /** Called once a killed process has gone, before the next is started. */
  beforeRestart?(): void;
  /** The run has no known end, so a service is watched until it is idle. */
  untilIdle?: boolean;
}

/** A failure that the trial has armed. It lasts until the client gives up, or for `forMs`. */
export interface LastingFailure {
  forMs: number;
  /** It goes on up to this long for a client that may have retries left, to show what it does when they run out. */
  atMostMs?: number;
  /** No attempt gets through to show when it began, so it is timed from the start, and exit 0 is taken at its word. */
  isUnseen?: boolean;
  end(): void | Promise<void>;
}

/** What `happy-path` showed of the client. */
export interface Baseline {
  attempts: Attempt[];
  durationMs: number;
  /** From the client's start to its first attempt. */
  startUpMs: number;
  /** What `--results` printed. */
  rows: StoredRow[] | null;
}
