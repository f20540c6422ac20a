import type { Caller, Program } from '../../client/program.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { StoredRow } from '../../judge/rows/stored-row.ts';
import type { FailureTimes, Script } from './state.ts';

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
export interface RunPlan extends Partial<Pick<Script, 'isSupervised' | 'watchMs'>> {
  replicas?: number;
  /** One that the trial has armed, and how to end it. */
  failure?: FailureTimes & { end(): void | Promise<void> };
  /** Which attempts a `kill` rule may strike. Default: any. */
  mayKill?(attempt: Attempt): boolean;
  /** Stands in for the program that calls Noryo. */
  wrapCaller?(program: Program): Program;
  /** Called once a killed process has gone, before the next is started. */
  beforeRestart?(): void;
}

/** What `happy-path` showed of the client. */
export interface Baseline {
  attempts: Attempt[];
  durationMs: number;
  /** From the client's start to its first attempt. */
  startUpMs: number;
  /** What `--results` printed. */
  rows: StoredRow[] | null;
  /** Which process made its first call. Null if the system cannot tell. */
  callerPlace: Caller['place'] | null;
}
