import type { Answers } from '../judge.ts';
import type { Verdict } from '../verdict.ts';
import type { Finding } from './finding.ts';

/** The outcome of a check, as `--json` prints it and `checkClient` resolves to it. */
export interface CheckJson {
  /** Whether it holds what the client printed. */
  includesOutput: boolean;
  verdict: Verdict;
  /** It was cut short, by a signal or by `error`. */
  incomplete: boolean;
  error: string | null;
  /** Units billed twice or never used, in all trials. */
  wastedUnits: number;
  /** The size of the client's work when nothing fails. */
  baseline: { rows: number; units: number } | null;
  trials: TrialJson[];
  /** Why each trial that is not among `trials` was skipped, by its name. */
  skipReasons: Record<string, string>;
  /** The flag that accepts the inconclusive trials. */
  skipFlag: string | null;
  /** The hosts that the client was kept from calling. */
  refusedHosts: string[];
  /** What the check says nothing about, and the flag that would try it. */
  untried: { what: string; how: string }[];
}

export interface TrialJson {
  name: string | null;
  about: string | null;
  verdict: Verdict;
  answers?: Answers;
  findings: Finding[];
  waived: Finding[];
  /** Why it proved nothing, and the cure. */
  doubts: string[];
  notes: string[];
  writes?: WriteCoverage[];
  attemptCount: number;
  units: number;
  wastedUnits: number;
  exitCode?: number | null;
  durationMs: number;
  seed?: number;
  /** The last lines that the client printed, with `--include-output`. */
  output?: string[];
  /** What to add to one's own command to run it again. */
  rerun: string | null;
}

/** For a sweep: a kind of the client's own writes, how many it made, and how many were aimed at and struck. */
export interface WriteCoverage {
  name: string;
  steps: number;
  tried: number;
  reached: number;
}
