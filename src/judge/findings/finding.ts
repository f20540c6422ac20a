import type { AttemptSummary, TimelineEvent } from '../../simulator/journal/timeline.ts';
import type { MistakeName, Question, Severity } from '../mistakes.ts';
import type { StoredRow } from '../rows/stored-row.ts';
import type { ContractRule } from './contract-rules.ts';

/** A mistake that the judge saw. */
export interface Finding {
  mistake: MistakeName;
  /** A warning has an innocent reading, and fails nothing unless the report is strict. */
  severity: Severity;
  /** Which of the five questions it answers with no. */
  question: Question;
  /** What happened, on one line. */
  message: string;
  /** Why, as far as the evidence shows. Null if the message says it all. */
  cause: string | null;
  /** A short name for the cause, such as `key-in-memory`, which stays the same when its words change. */
  causeId: string | null;
  /** The rows that it is about, by transaction id, or by descriptor where there is no lasting id. */
  rows: string[];
  /** The `Noryo-Request-Id` of each attempt that shows it. */
  requestIds: string[];
  /** Those attempts in brief: what the client saw, and what Noryo did. */
  attempts: AttemptSummary[];
  /** The kills and restarts among them, timed as they are. Only `check` and `fuzz` have any. */
  events: TimelineEvent[];
  /** What it cost: units billed twice, or for a result that the client never used. */
  units: number;
  /** The attempts that were billed those units, one each. Two findings may name the same. */
  wastedRequestIds: string[];
  /** For a double bill: the request that paid, and the one that paid for the same work again. */
  paidTwice: { first: string; again: string }[];
  /** For a finding about what is stored: what `--results` printed for its row, beside the newest result that Noryo gave. */
  stored: { rows: StoredValues[]; given: StoredValues | null } | null;
  /** The fact or assumption that it rests on. */
  rule: ContractRule;
  fix: string;
}

/** A column that `--results` does not print is left out. */
export type StoredValues = Pick<StoredRow, 'id' | 'merchant' | 'revision'>;

/** The units that some trials, or a report, have wasted. Waived findings count too. */
export function wasteOf(judged: readonly { findings: Finding[]; waived: Finding[] }[]): number {
  return wastedUnitsOf(judged.flatMap(({ findings, waived }) => [...findings, ...waived]));
}

/** What findings cost together, with each unit counted once. */
export function wastedUnitsOf(findings: readonly Finding[]): number {
  return new Set(findings.flatMap(({ wastedRequestIds }) => wastedRequestIds)).size;
}
