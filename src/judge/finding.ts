import { type AttemptSummary, summarise } from '../journal/timeline.ts';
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
  /** What it cost: units billed twice, or for a result that the client never used. */
  units: number;
  /** The rule of the contract that it rests on. */
  rule: ContractRule;
  fix: string;
}

export function findingsOf<Given>(mistakes: readonly Mistake<MistakeName, Given>[], given: Given): Finding[] {
  return mistakes.flatMap((mistake) =>
    mistake.find(given).map((occurrence) => {
      const { attempts, message, units = 0, severity, rule, fix } = { ...mistake, ...occurrence };
      const inOrder = attempts.toSorted((one, other) => one.sequence - other.sequence);
      return {
        mistake: mistake.name,
        severity,
        message,
        requestIds: inOrder.map(({ requestId }) => requestId),
        attempts: summarise(inOrder),
        units,
        rule,
        fix,
      };
    }),
  );
}
