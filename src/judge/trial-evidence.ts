import type { RuleStatus } from '../faults/rule.ts';
import type { Attempt, Stray } from '../journal/attempt.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import type { ResultComparison } from './results/compare-results.ts';
import type { StoredResults } from './results/stored-row.ts';

/** One go at the client's work. It may take several processes, which are judged as one. */
export interface ClientRun {
  /** Those that arrived during it. */
  attempts: Attempt[];
  /** The command's last. Null if `check` stopped it, or there is no command. Death by a signal counts as a shell counts it. */
  exitCode: number | null;
  stoppedBy: 'time-limit' | 'max-attempts' | 'strays' | 'service-died' | null;
  /** A service does the work, so the command's exit code says nothing of it. */
  isService: boolean;
  /** After a kill or a failure, whatever failed was started again until the time limit. */
  isSupervised: boolean;
  /** If a service never got ready, what `--ready` last printed. */
  neverReady: string[] | null;
  /** The hung or stalled attempts on which it was still waiting when it was stopped. */
  hung: Attempt[];
  /** The operation's attempts, if one went past the most allowed. */
  runaway: Attempt[];
  durationMs: number;
}

/** What `check` puts before the judge. */
export interface TrialInput {
  attempts: Attempt[];
  dropped: number;
  strays: Stray[];
  rules: RuleStatus[];
  /** In order. */
  runs: ClientRun[];
  /** The attempts of `happy-path`. Null in that trial itself. */
  baseline: Attempt[] | null;
  /** The user chose the time limit, and so has said how long a wait is too long. */
  hasOwnTimeLimit: boolean;
  /** The user has said that the client leaves its retries to a queue or to cron. */
  hasReruns: boolean;
  /** The starts, kills and exits of the client's processes, in order. */
  events: TimelineEvent[];
  /** Null without `--results`. */
  results: StoredResults | null;
  /** What the user expects `happy-path` to bill. */
  expectedUnits: number | null;
  /** The client could not connect for a while, so it may have made attempts that never arrived. */
  wasUnreachable: boolean;
  /** The client had no reason to trust the simulator's certificate, and should have sent nothing. */
  isUntrusted: boolean;
}

/** The same, with what the judge makes of it once for all the mistakes. */
export interface TrialEvidence extends TrialInput {
  /** The attempts that met a failure which no retry gets past. */
  endless: Set<Attempt>;
  /** Leaving work undone is sound: a failure never ends, or the client was told to wait very long. */
  mayStop: boolean;
  stored: ResultComparison;
}
