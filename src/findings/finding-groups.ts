import { groupBy } from '../common/lists.ts';
import type { MistakeName, Severity } from '../judge/mistakes.ts';
import { type Finding, wastedUnitsOf } from './finding.ts';

/** The findings that tell of one harm. */
export interface FindingGroup {
  harm: MistakeName;
  severity: Severity;
  /** The best example comes first. */
  findings: [Finding, ...Finding[]];
  /** One for each time that it happened, leaving out those that only tell of it under another name. */
  instances: [Finding, ...Finding[]];
  /** What they cost together, with each unit counted once. */
  units: number;
  /** Every row that they harmed. */
  rows: string[];
}

/** Groups findings by harm. The costliest group comes first, and errors go before warnings that cost the same. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const examplesFirst = findings.toSorted((one, other) => rankOf(one) - rankOf(other));
  return [...groupBy(examplesFirst, ({ harm }) => harm).values()]
    .map((alike) => {
      const [example, ...others] = alike;
      const isOwn = ({ mistake, harm }: Finding): boolean => mistake === harm || example.mistake !== harm;
      return {
        harm: example.harm,
        severity: example.severity,
        findings: alike,
        instances: [example, ...others.filter(isOwn)] as FindingGroup['instances'],
        units: wastedUnitsOf(alike),
        rows: [...new Set(alike.flatMap(({ rows }) => rows))].sort(new Intl.Collator('en', { numeric: true }).compare),
      };
    })
    .sort(
      (one, other) => other.units - one.units || Number(other.severity === 'error') - Number(one.severity === 'error'),
    );
}

/** The request to show for a finding: the last that was billed if it cost something, and otherwise the last. */
export function offendingRequestId({ mistake, attempts, units }: Finding): string | undefined {
  // Nothing says which call an assertion is about.
  if (mistake === 'assertion-failed') return undefined;
  return attempts.findLast((attempt) => units === 0 || attempt.units > 0)?.requestId;
}

/**
 * The best example is an error, bears the harm's own name and cost something. What SIGTERM did comes late, since the
 * shutdown path is the cause only if nothing else does the same harm.
 */
function rankOf({ severity, mistake, harm, events, units }: Finding): number {
  const drawbacks = [
    severity === 'warning',
    mistake !== harm,
    events.some(({ signal }) => signal === 'SIGTERM'),
    units === 0,
  ];
  return drawbacks.reduce((rank, hasIt) => 2 * rank + Number(hasIt), 0);
}
