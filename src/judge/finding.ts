import type { Attempt } from '../journal/attempt.ts';
import { type AttemptSummary, eventsAround, summarise, type TimelineEvent } from '../journal/timeline.ts';
import type { MistakeName } from './list.ts';
import type { ContractRule, Mistake, Severity } from './mistake.ts';

/** A mistake that the judge saw. */
export interface Finding {
  mistake: MistakeName;
  /** A warning has an innocent reading, and fails nothing unless the report is strict. */
  severity: Severity;
  /** What happened, on one line. */
  message: string;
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
  /** The rule of the contract that it rests on. */
  rule: ContractRule;
  fix: string;
}

export function findingsOf<Given>(
  mistakes: readonly Mistake<MistakeName, Given>[],
  given: Given,
  events: readonly TimelineEvent[] = [],
): Finding[] {
  const idOf = ({ requestId }: Attempt): string => requestId;
  return mistakes.flatMap((mistake) =>
    mistake.find(given).map((occurrence) => {
      const { attempts, message, wasted = [], severity, rule, fix } = { ...mistake, ...occurrence };
      const inOrder = attempts.toSorted((one, other) => one.sequence - other.sequence);
      const wastedRequestIds = wasted.filter(({ units }) => units > 0).map(idOf);
      return {
        mistake: mistake.name,
        severity,
        message,
        requestIds: inOrder.map(idOf),
        attempts: summarise(inOrder),
        events: eventsAround(inOrder, events),
        units: wastedRequestIds.length,
        wastedRequestIds,
        rule,
        fix,
      };
    }),
  );
}

/** What findings cost together, with each unit counted once. */
export function wastedUnitsOf(findings: readonly Finding[]): number {
  return new Set(findings.flatMap(({ wastedRequestIds }) => wastedRequestIds)).size;
}
