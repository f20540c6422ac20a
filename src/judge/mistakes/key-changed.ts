import { contractRule } from '../contract-rules.ts';
import type { Evidence } from '../evidence.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { findPair, groupBy, lastOf, type Operation } from '../operations.ts';
import { failureOf, subjectOf } from '../phrases.ts';
import { gotResult, isUnconfirmed, unitsOf } from '../what-client-knew.ts';

export const keyChanged = defineMistake({
  name: 'key-changed',
  severity: 'error',
  summary: 'A retry has a new key.',
  rule: contractRule('D22'),
  fix: 'Make the key once for each operation, outside every retry loop and interceptor, and send it with each attempt.',
  find: (evidence) => [
    ...evidence.repeated.flatMap((operation) => underOneId(operation, evidence)),
    ...[...evidence.byInput.values()].flatMap((operations) => underNewIdentifiers(operations, evidence)),
  ],
});

/** A key that comes back later was not given up: the other key is a twin's. */
function underOneId(operation: Operation, evidence: Evidence): Occurrence[] {
  if (operation.every(({ key }) => key === operation[0].key)) return [];
  const byKey = groupBy(operation, ({ key }) => key ?? '');
  if (byKey.size <= evidence.callersOf(operation)) return [];
  const change = findPair(operation, (failed, retry) => {
    const underOldKey = byKey.get(failed.key ?? '') as Operation;
    const isHandover = lastOf(underOldKey) === failed && byKey.get(retry.key ?? '')?.[0] === retry;
    if (!isHandover || failed.key === null) return false;
    // A queue gives a job out again once its retries have run out, and the new delivery knows nothing of the old.
    if (evidence.queue === 'declared' || (evidence.queue === 'likely' && underOldKey.length > 1)) return false;
    return isUnconfirmed(failed) && evidence.remembers(failed, retry) && !underOldKey.some(gotResult);
  });
  if (!change) return [];
  const [failed, retry] = change;
  const message = `${subjectOf(failed)} came back with ${retry.key === null ? 'no' : 'another'} key after ${failureOf(failed)}.`;
  return [{ attempts: operation, message, severity: evidence.queue === 'likely' ? 'warning' : 'error' }];
}

function underNewIdentifiers(operations: Operation[], { successors }: Evidence): Occurrence[] {
  const dropped = operations.filter((operation) => successors.has(operation));
  const first = dropped[0]?.[0];
  if (!first) return [];
  const attempts = [...new Set(dropped.flatMap((operation) => [operation, successors.get(operation) ?? []]))].flat();
  // One unit was due, if none of the later attempts was billed it.
  const billed = dropped.flat().filter(({ units }) => units > 0);
  const wasted = billed.slice(0, Math.max(0, unitsOf(attempts) - 1));
  const what = first.transactionId === null || first.route === 'refresh' ? 'a new key' : 'new identifiers';
  const message = `${subjectOf(first)} was dropped after ${failureOf(first)}, and the same input came back under ${what}.`;
  return [{ attempts, wasted, message }];
}
