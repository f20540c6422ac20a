import { quoted } from '../input/printable.ts';
import { type Finding, wastedUnitsOf } from './finding.ts';
import { groupBy } from './operations.ts';

const MAX_ROWS_NAMED = 8;
/** Unless they cost something, these show a sample, or the attempts that came before the rows that were lost. */
const SHOW_OTHER_ROWS: Finding['mistake'][] = ['one-identifier', 'work-skipped', 'not-recovered', 'result-missing'];

/** The findings of one mistake. */
export interface FindingGroup extends Pick<Finding, 'mistake' | 'severity'> {
  /** The best example comes first: an error before a warning, and then one that cost something. */
  findings: [Finding, ...Finding[]];
  /** What they cost together, with each unit counted once. */
  units: number;
}

/** Groups findings by mistake. The costliest group comes first, and errors go before warnings that cost the same. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const examplesFirst = findings.toSorted(
    (one, other) => errorsFirst(one, other) || Math.sign(other.units) - Math.sign(one.units),
  );
  return [...groupBy(examplesFirst, ({ mistake }) => mistake).values()]
    .map((alike) => ({
      mistake: alike[0].mistake,
      severity: alike[0].severity,
      findings: alike,
      units: wastedUnitsOf(alike),
    }))
    .sort((one, other) => other.units - one.units || errorsFirst(one, other));
}

/** The user's rows that these findings are about, each named once. A finding with a cost is about those that wasted it. */
export function rowsAffected(findings: readonly Finding[]): string[] {
  return [...new Set(findings.flatMap(rowsOf))];
}

/** As `"tx-1", "tx-2" and 4 more`. */
export function someRows(rows: readonly string[], most = MAX_ROWS_NAMED): string {
  return rows.slice(0, most).map(quoted).join(', ') + (rows.length > most ? ` and ${rows.length - most} more` : '');
}

/** The request to show for a finding: the last that was billed if it cost something, and otherwise the last. */
export function offendingRequestId({ attempts, units }: Finding): string | undefined {
  return attempts.findLast((attempt) => units === 0 || attempt.units > 0)?.requestId;
}

function rowsOf({ mistake, attempts, wastedRequestIds }: Finding): string[] {
  const wasted = new Set(wastedRequestIds);
  if (wasted.size === 0 && SHOW_OTHER_ROWS.includes(mistake)) return [];
  if (wasted.size === 0) return attempts.flatMap(({ transactionId, descriptor }) => transactionId ?? descriptor ?? []);
  // An id that changed between two charges was made up for the call, and would mean nothing to the user.
  const billed = groupBy(attempts, ({ descriptor, units }) => (units > 0 ? descriptor : null));
  const hasLastingId = new Map(
    [...billed].map(([descriptor, alike]) => [
      descriptor,
      alike.every((one) => one.transactionId === alike[0].transactionId),
    ]),
  );
  return attempts
    .filter(({ requestId }) => wasted.has(requestId))
    .flatMap(
      ({ transactionId, descriptor }) => (hasLastingId.get(descriptor ?? '') && transactionId) || (descriptor ?? []),
    );
}

function errorsFirst(one: Pick<Finding, 'severity'>, other: Pick<Finding, 'severity'>): number {
  return Number(other.severity === 'error') - Number(one.severity === 'error');
}
