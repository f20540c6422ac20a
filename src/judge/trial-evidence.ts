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

/** What `check` knows beyond the journal. */
export interface TrialEvidence {
  attempts: Attempt[];
  /** In order. */
  runs: ClientRun[];
  /** The attempts of `happy-path`. Null in that trial itself. */
  baseline: Attempt[] | null;
  /** A failure that no retry gets past, so that stopping is right. */
  isEndless: boolean;
  /** The user chose the time limit, and so has said how long a wait is too long. */
  hasOwnTimeLimit: boolean;
}

export interface TrialInput extends Omit<TrialEvidence, 'isEndless'> {
  dropped: number;
  strays: Stray[];
  rules: RuleStatus[];
}
