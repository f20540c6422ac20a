import type { StoredRow } from '../../judge/rows/stored-row.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Guard } from '../guard/guard.ts';
import type { Caller, Program } from '../worker/program.ts';
import type { RunConfig } from './state.ts';

/** The client, and how the user wants it run. */
export interface RunOptions {
  /** It does the work, or gives it to the service. A service that finds its own work needs none. */
  command?: Program;
  /** They start in this order, and stop in reverse. */
  services: Service[];
  /** Prints how many jobs are queued, leased or scheduled. */
  pending?: Program;
  /** Frees stuck jobs, as time or an operator would: it may expire leases, or redrive dead letters. */
  recover?: Program;
  /** Keeps the command and the services on this machine. */
  guard?: Guard | null;
  /** How long a service must make no attempt to count as done. */
  idleMs: number;
  /** How often a command that fails is run again, in a trial whose faults end by themselves. */
  reruns: number;
  timeLimitMs?: number;
  maxAttempts: number;
  /** Ends the client, and rejects. */
  signal: AbortSignal;
}

export interface Service {
  /** From `services` in a config. That of `--service` has none. */
  name?: string;
  program: Program;
  /** Exits 0 once it can be given work. */
  ready?: Program;
}

/** What a trial asks of a run. */
export interface RunPlan extends Partial<Pick<RunConfig, 'isSupervised' | 'unreachableMs' | 'skipsBackoff'>> {
  replicas?: number;
  /** Which attempts a `kill` rule may strike. Default: any. */
  mayKill?(attempt: Attempt): boolean;
  /** Another run of the same trial follows. */
  isFirstOfTwo?: boolean;
  /** Stands in for each program that does the work: the services, or else the command. */
  wrapWorker?(program: Program, service?: string): Program;
  /** Awaited before the command first starts. */
  beforeCommand?(): Promise<void>;
  /** What the trial's own tools add to the client's time. */
  extraTimeMs?: number;
  /** The trial may damage what is stored, so rows that cannot be read are lost. */
  mayCorrupt?: boolean;
  /** Called once a killed process has gone, before the next is started. */
  beforeRestart?(): void;
}

/** What `happy-path` showed of the client. */
export interface Baseline {
  attempts: Attempt[];
  durationMs: number;
  /** From the client's start to its first attempt. */
  startUpMs: number;
  /** From a failed attempt to its retry, if that was measured for this trial. Null if no retry had come by the time limit. */
  firstPauseMs?: number | null;
  /** What `--results` printed. */
  rows: StoredRow[] | null;
  /** Which process made its first call. Null if the system cannot tell. */
  callerPlace: Caller['place'] | null;
}
