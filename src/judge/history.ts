import type { RuleStatus } from '../simulator/faults/rule.ts';
import type { Attempt, Stray } from '../simulator/journal/attempt.ts';
import type { TimelineEvent } from '../simulator/journal/timeline.ts';
import type { StoredResults } from './rows/stored-row.ts';

/** Everything that the judge is told. A journal alone has no runs, no baseline and no results. */
export interface History {
  attempts: readonly Attempt[];
  /** How many attempts the journal no longer holds. */
  dropped: number;
  strays: Stray[];
  /** The rules that are still armed, were removed to end a failure, or were disarmed before they fired. */
  rules: readonly RuleStatus[];
  /** The ids of the rules that need not fire. */
  optionalRules: readonly string[];
  runs: ClientRun[];
  /** The attempts with a later `sequence` belong to a second import, which may bring new rows. */
  firstImportEnd: number;
  /** What happened to the client's processes, in order. */
  events: readonly TimelineEvent[];
  /** The attempts of `happy-path`. Null in that trial itself. */
  baseline: readonly Attempt[] | null;
  /** Null without `--results`. */
  results: StoredResults | null;
  /** The trial is about what is stored, and the user has not said that nothing is. */
  needsResults: boolean;
  /** What the trial knows that it could not stage, and the cure, a sentence each. */
  unstaged: readonly string[];
  /** The request ids of the attempts that came on a connection which still owed a late answer. */
  behindLateAnswers: readonly string[];
  /** The `--assert` lines that did not exit 0. */
  failedAssertions: FailedAssertion[];
  /** What the user expects `happy-path` to bill. */
  expectedUnits: number | null;
  /** The user chose the time limit, and so has said how long a wait is too long. */
  hasOwnTimeLimit: boolean;
  /** The user has said that the client leaves its retries to a queue or to cron. */
  hasReruns: boolean;
  /** Whether the process that makes the calls is among those that a kill reaches. Null if the system cannot tell. */
  killsReachCaller: boolean | null;
  /** The client could not connect for a while, so it may have made attempts that never arrived. */
  wasUnreachable: boolean;
  /** Until the failure ended, the client had no reason to trust the simulator's certificate. */
  isUntrusted: boolean;
}

/** One go at the client's work. It may take several processes, which are judged as one. */
export interface ClientRun {
  /** The attempts that arrived during the run. */
  attempts: Attempt[];
  /** The command's last exit code, or 128 plus its fatal signal. Null if `check` stopped it, or there is no command. */
  exitCode: number | null;
  /** `waiting`: the client was sitting out a long `Retry-After`, and there was no `--recover` to end the wait. */
  stoppedBy: 'time-limit' | 'waiting' | 'max-attempts' | 'strays' | 'service-died' | null;
  /** A service does the work, so the command's exit code says nothing of it. */
  isService: boolean;
  /** After a kill or a failure, whatever failed was started again until the time limit. */
  isSupervised: boolean;
  /** Set if a service never got ready. */
  neverReady: Unready | null;
  /** How many jobs `--pending` last counted. Null if it was not given, or never asked. */
  pending: number | null;
  /** How often `--recover` had run since the work last got further. */
  fruitlessRecoveries: number;
  /** The command was still retrying when its failure had to be ended. */
  outlastedFailure: boolean;
  /** The hung or stalled attempts on which it was still waiting when it was stopped. */
  hung: Attempt[];
  /** The operation's attempts, if one went past the most allowed. */
  runaway: Attempt[];
  durationMs: number;
}

export interface Unready {
  service?: string;
  /** By `--ready`, when it was last asked. */
  printed: string[];
}

export interface FailedAssertion {
  /** Its place among the `--assert` lines, from 1. */
  number: number;
  exitCode: number;
  printed: string[];
}

export function historyOf(known: Partial<History> & Pick<History, 'attempts'>): History {
  return {
    dropped: 0,
    strays: [],
    rules: [],
    optionalRules: [],
    runs: [],
    firstImportEnd: Number.POSITIVE_INFINITY,
    events: [],
    baseline: null,
    results: null,
    needsResults: false,
    unstaged: [],
    behindLateAnswers: [],
    failedAssertions: [],
    expectedUnits: null,
    hasOwnTimeLimit: false,
    hasReruns: false,
    killsReachCaller: null,
    wasUnreachable: false,
    isUntrusted: false,
    ...known,
  };
}

/** Exit 0 says that the work is done, unless the command only hands it to a service. */
export function claimsSuccess(run: ClientRun | undefined): boolean {
  return run?.exitCode === 0 && !run.isService;
}

/** The client has been put to the test, even if no attempt shows it. */
export function hasRun({ attempts, wasUnreachable, events }: History): boolean {
  return attempts.length > 0 || wasUnreachable || events.some(({ kind }) => kind === 'kill' || kind === 'store-failed');
}

/** When the trial's lasting failure ended. Infinity if it had none. */
export function mendedMs({ events }: History): number {
  return events.find(({ kind }) => kind === 'failure-ended')?.atMs ?? Number.POSITIVE_INFINITY;
}

/** The attempts on which the simulator itself failed. */
export function crashedAttempts({ attempts }: History): Attempt[] {
  return attempts.filter(
    ({ noryoDid, clientSaw }) => noryoDid?.outcome === 'crashed' || clientSaw?.code === 'simulator_error',
  );
}

/** No attempt was dropped from the journal, is still held, or met a bug of ours. Only then can an outcome be judged. */
export function isWhole(history: History): boolean {
  const isHeld = history.runs.length > 0 && history.attempts.some(({ state }) => state === 'held');
  return history.dropped === 0 && !isHeld && crashedAttempts(history).length === 0;
}
