import type { Finding } from '../judge/findings/finding.ts';
import { operationsOf } from '../judge/operations.ts';
import { type Attempt, byArrival } from '../simulator/journal/attempt.ts';

/**
 * The operations of these requests, in order of arrival. A retry with new identifiers is another
 * operation, so those that share a finding with them come too.
 */
export function relatedAttempts(requestIds: string[], attempts: Attempt[], findings: Finding[]): Attempt[] {
  const operations = operationsOf(attempts);
  const operationsWith = (ids: Set<string>): Attempt[] =>
    operations.filter((operation) => operation.some(({ requestId }) => ids.has(requestId))).flat();
  const own = new Set(operationsWith(new Set(requestIds)).map(({ requestId }) => requestId));
  const shared = findings.filter(({ requestIds }) => requestIds.some((id) => own.has(id)));
  const all = operationsWith(new Set([...own, ...shared.flatMap(({ requestIds }) => requestIds)]));
  return all.sort(byArrival);
}
