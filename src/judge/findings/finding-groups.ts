import { groupBy } from '../../base/common/lists.ts';
import { HARMS, type MistakeName, type Severity } from '../mistakes.ts';
import { type Finding, wastedUnitsOf } from './finding.ts';

/** The findings of one mistake. */
export interface FindingGroup {
  mistake: MistakeName;
  severity: Severity;
  /** The best example comes first. */
  findings: [Finding, ...Finding[]];
  /** What they cost together, with each unit counted once. */
  units: number;
  /** Every row that they are about. */
  rows: string[];
}

/** Money and rows come before the protocol. Then the costliest comes first, and an error before a warning that costs the same. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const examplesFirst = findings.toSorted((one, other) => rankOf(one) - rankOf(other));
  return [...groupBy(examplesFirst, ({ mistake }) => mistake).values()]
    .map((alike) => ({
      mistake: alike[0].mistake,
      severity: alike[0].severity,
      findings: alike,
      units: wastedUnitsOf(alike),
      rows: [...new Set(alike.flatMap(({ rows }) => rows))].sort(new Intl.Collator('en', { numeric: true }).compare),
    }))
    .sort(
      (one, other) =>
        Number(isHarm(other)) - Number(isHarm(one)) ||
        other.units - one.units ||
        Number(other.severity === 'error') - Number(one.severity === 'error'),
    );
}

export function isHarm({ mistake }: Pick<Finding, 'mistake'>): boolean {
  return HARMS.includes(mistake);
}

/** The request to show for a finding: the last that was billed if it cost something, and otherwise the last. */
export function offendingRequestId({ mistake, attempts, units }: Finding): string | undefined {
  // Nothing says which call an assertion is about.
  if (mistake === 'assertion-failed') return undefined;
  return attempts.findLast((attempt) => units === 0 || attempt.units > 0)?.requestId;
}

/** The best example is an error that cost something. One with SIGTERM comes later, since its cause blames the shutdown path. */
function rankOf({ severity, events, units }: Finding): number {
  const drawbacks = [severity === 'warning', events.some(({ signal }) => signal === 'SIGTERM'), units === 0];
  return drawbacks.reduce((rank, hasIt) => 2 * rank + Number(hasIt), 0);
}
