import type { RuleStatus } from '../faults/rule.ts';
import type { Attempt, Stray } from '../journal/attempt.ts';

/** One run of the user's command. */
export interface ClientRun {
  /** Those that arrived during it. */
  attempts: Attempt[];
  /** Null if `check` stopped it. Death by a signal counts as a shell counts it. */
  exitCode: number | null;
  stoppedBy: 'time-limit' | 'max-attempts' | 'strays' | null;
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
}

/** The same, with what the judge makes of it once for all the mistakes. */
export interface TrialEvidence extends TrialInput {
  /** The attempts that met a failure which no retry gets past. */
  endless: Set<Attempt>;
  /** Leaving work undone is sound: a failure never ends, or the client was told to wait very long. */
  mayStop: boolean;
}
