import { groupBy, lastOf, pairsOf } from '../../../base/common/lists.ts';
import type { Attempt } from '../../../simulator/journal/attempt.ts';
import type { Break, Pair } from '../../break.ts';
import { findPair, type Operation } from '../../operations.ts';
import { type RowRecord, wasDropped } from '../../rows/record.ts';
import type { Work } from '../../rows/row.ts';
import { gotResult, isSameDay, isUnconfirmed } from '../../what-client-knew.ts';

/** Each call has its identifiers, and a retry brings the same key and the same body. */
export function keyBreaks(record: RowRecord): Break[] {
  return [
    ...missingIdentifiers(record.history.attempts),
    ...record.operations.flatMap((operation) => newKeyForOneId(operation, record)),
    ...record.works.flatMap((work) => newIdentifiers(work, record)),
    ...[...record.byKey.values()].flatMap(otherRequests),
  ];
}

function missingIdentifiers(attempts: readonly Attempt[]): Break[] {
  const refused = groupBy(attempts, ({ noryoDid }) =>
    noryoDid?.code === 'identifier_required' || noryoDid?.code === 'idempotency_key_required' ? noryoDid.code : null,
  );
  // A body that could not be read, or was refused as invalid, may have been meant to carry an id.
  const first = attempts.find(
    ({ route, key, transactionId, descriptor, noryoDid }) =>
      route === 'create' &&
      descriptor !== null &&
      noryoDid?.code !== 'invalid_request' &&
      (key === null) !== (transactionId === null),
  );
  return [
    ...[...refused.values()].map((alike): Break => ({ mistake: 'no-identifier', attempts: alike })),
    ...(first ? [{ mistake: 'one-identifier', attempts: [first], rows: [] } as const] : []),
  ];
}

/** A retry under a new key. If the old key comes back later, the new one was another caller's, which is no mistake. */
function newKeyForOneId(operation: Operation, { callers, history: { hasReruns, runs } }: RowRecord): Break[] {
  if (hasReruns || operation.every(({ key }) => key === operation[0].key)) return [];
  const byKey = groupBy(operation, ({ key }) => key ?? '');
  if (byKey.size <= callers.countOf(operation)) return [];
  // A queue gives a job out again once its retries have run out, and the new delivery knows nothing of the old.
  const mayHaveQueue = runs.some(({ isService }) => isService);
  const pair = findPair(operation, (failed, retry) => {
    const underOldKey = byKey.get(failed.key ?? '') as Operation;
    const isHandover = lastOf(underOldKey) === failed && byKey.get(retry.key ?? '')?.[0] === retry;
    if (!isHandover || failed.key === null || (mayHaveQueue && underOldKey.length > 1)) return false;
    return isUnconfirmed(failed) && callers.remembers(failed, retry) && !underOldKey.some(gotResult);
  });
  return pair ? [{ mistake: 'key-changed', attempts: operation, pair }] : [];
}

function newIdentifiers(work: Work, record: RowRecord): Break[] {
  const changes = changesOfIdentifiers(work, record);
  const [pair] = changes;
  if (!pair) return [];
  const dropped = new Set(changes.map(([only]) => only));
  const paidTwice = pairsOf(work.attempts.filter(({ units }) => units > 0)).filter(([paid]) => dropped.has(paid));
  if (paidTwice.length === 0) return [{ mistake: 'key-changed', attempts: work.attempts, pair }];
  const wasted = paidTwice.map(([, again]) => again);
  // With a baseline, `paidOnce` reports the double bill.
  return record.history.baseline ? [] : [{ mistake: 'billed-twice', attempts: work.attempts, paidTwice, wasted }];
}

/** Each attempt that was dropped unconfirmed, with the one that asked the same under new identifiers. */
export function changesOfIdentifiers({ operations }: Work, record: RowRecord): Pair[] {
  if (!record.canJudgeRetries) return [];
  return pairsOf(operations).flatMap(([earlier, [next]]): Pair[] => {
    const [only] = earlier;
    // A client that has asked for the current result knows that a refresh did not happen, and may make a new one.
    const hasLooked = only.units === 0 && record.attemptsAfterResult.has(next);
    return wasDropped(earlier, record) && !hasLooked && record.callers.remembers(only, next) ? [[only, next]] : [];
  });
}

/** Among the attempts under one key: a retry that is not the request that it retries, and other work altogether. */
function otherRequests(attempts: Operation): Break[] {
  const pair = findPair(
    attempts,
    (failed, retry) =>
      failed.requestHash !== retry.requestHash &&
      isUnconfirmed(failed) &&
      isSameDay(failed, retry) &&
      !isOtherWork(failed, retry),
  );
  if (!pair) return refusedKey(attempts);
  const wasted = attempts.some(gotResult) ? [] : attempts;
  return [{ mistake: 'body-changed', attempts, pair, wasted }, ...refusedKey(attempts, pair[0])];
}

/** Noryo's own refusal is the test of whether the key was live. */
function refusedKey(attempts: Operation, retried?: Attempt): Break[] {
  const refused = attempts.filter(
    (attempt) => attempt.noryoDid?.code === 'idempotency_key_reuse' && (!retried || isOtherWork(retried, attempt)),
  );
  return refused.length > 0 ? [{ mistake: 'key-reused', attempts, refused }] : [];
}

/** Another route or result, or another id and another input. An empty body is a retry that has lost its body. */
function isOtherWork(one: Attempt, other: Attempt): boolean {
  if (one.enrichmentId !== other.enrichmentId) return true;
  return other.descriptor !== null && one.transactionId !== other.transactionId && one.inputHash !== other.inputHash;
}
