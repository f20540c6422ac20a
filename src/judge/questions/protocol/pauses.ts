import { pairsOf } from '../../../base/common/lists.ts';
import type { Attempt } from '../../../simulator/journal/attempt.ts';
import type { Break, Pair } from '../../break.ts';
import type { History } from '../../history.ts';
import { inARow, type Operation } from '../../operations.ts';
import type { Callers } from '../../rows/callers.ts';
import type { RowRecord } from '../../rows/record.ts';
import { endedMs, gotResult, isSameDay, isUnconfirmed } from '../../what-client-knew.ts';

/** How much too early a retry may come. */
const GRACE_MS = 50;
/** This many retries in a row, each this soon after its failure, are a storm. */
export const STORM = { retries: 5, withinMs: 20 };
/** Fewer retries than this may come together by chance. */
export const MIN_CROWD = 8;
/** Threads that sleep equally long wake within this of each other. */
const TOGETHER_MS = 12;
/** An event loop sends them within this of each other, and keeps their order. Jitter would shuffle it. */
const IN_FILE_MS = 10;
const IN_ORDER_SHARE = 0.9;
const MAX_COMPARED = 200;

/** A retry waits out `Retry-After`, follows a pause, and does not come in a crowd. */
export function pauseBreaks(record: RowRecord): Break[] {
  const repeated = record.operations.filter(({ length }) => length > 1);
  const breaks = repeated.flatMap((one) => [...earlyReturn(one, record), ...storm(one, record.callers)]);
  return [...breaks, ...noJitter(crowdIn(record))].map((found) => ({ ...found, isTimingSensitive: true }));
}

/** An attempt is early if every caller that may have sent it had been told to wait. */
function earlyReturn(operation: Operation, { callers, history }: RowRecord): Break[] {
  const count = operation.some(askedMs) ? callers.countOf(operation) : 1;
  const toldToWait: Attempt[] = [];
  for (const [index, attempt] of operation.entries()) {
    const busy = toldToWait[toldToWait.length - count];
    if (busy && attempt.arrivedMs < dueMs(busy) && callers.remembers(busy, attempt)) {
      if (returnsOnTime(busy, operation.slice(index))) return [];
      // That Noryo may send a date is only our assumption.
      const severity = wasGivenADate(busy, history) ? 'warning' : 'error';
      return [{ mistake: 'retry-after-ignored', attempts: operation, pair: [busy, attempt], severity }];
    }
    if (askedMs(attempt) > 0) toldToWait.push(attempt);
  }
  return [];
}

/**
 * A twin that was already on its way looks like an early retry, until both callers have shown themselves. The one that
 * was told to wait comes back on time, though its twin has the result; or the twin was told too, and both come back.
 */
function returnsOnTime(busy: Attempt, fromEarlyOne: Attempt[]): boolean {
  const early = fromEarlyOne[0] as Attempt;
  const onTime = pairsOf(fromEarlyOne).filter(([, next]) => next.arrivedMs >= dueMs(busy) && isSameDay(busy, next));
  const wasToldWithIt = askedMs(early) > 0 && early.arrivedMs < endedMs(busy) + GRACE_MS;
  return onTime.some(([previous]) => gotResult(previous)) || (wasToldWithIt && onTime.length > 1);
}

export function wasGivenADate({ effects }: Attempt, { rules }: History): boolean {
  return rules.some(({ id, retryAfterAs }) => retryAfterAs === 'date' && effects.some(({ ruleId }) => ruleId === id));
}

function askedMs({ clientSaw }: Attempt): number {
  return clientSaw?.retryAfterMs ?? 0;
}

function dueMs(busy: Attempt): number {
  return endedMs(busy) + askedMs(busy) - GRACE_MS;
}

function storm(operation: Operation, callers: Callers): Break[] {
  // A timeout is a pause of its own, `Retry-After: 0` asks for none, and other rows under one key are no retries.
  const isInstant = (failed: Attempt, next: Attempt): boolean =>
    !gotResult(failed) &&
    failed.clientSaw?.outcome !== 'gave-up' &&
    failed.clientSaw?.retryAfterMs !== 0 &&
    failed.inputHash === next.inputHash &&
    next.arrivedMs - endedMs(failed) < STORM.withinMs &&
    callers.remembers(failed, next);
  const isStorm =
    operation.length > STORM.retries && inARow(operation, STORM.retries * callers.countOf(operation), isInstant);
  return isStorm ? [{ mistake: 'retry-storm', attempts: operation }] : [];
}

/** The attempts that were held and then failed at one instant, each with its retry. */
export function crowdIn({ operations, history: { runs }, callers }: RowRecord): Pair[] {
  const wasGathered = (attempt: Attempt): boolean =>
    isUnconfirmed(attempt) && attempt.effects.some(({ effect, point }) => effect === 'held' && point === 'delivery');
  const gathered = runs.length > 0 ? operations.filter(([first]) => wasGathered(first)) : [];
  const pairs = gathered.flatMap(([failed, retry]): Pair[] =>
    retry && failed.clientSaw?.outcome === 'answer' && callers.remembers(failed, retry) ? [[failed, retry]] : [],
  );
  return pairs.slice(0, MAX_COMPARED);
}

function noJitter(pairs: Pair[]): Break[] {
  if (pairs.length < MIN_CROWD) return [];
  const retries = pairs.map(([, retry]) => retry);
  const arrivals = ascending(retries.map(({ arrivedMs }) => arrivedMs));
  const isAtOnce = quantile(arrivals, 0.9) - quantile(arrivals, 0.1) < TOGETHER_MS;
  // A client takes as long to send its retries as it took to send the first attempts.
  const sendingMs = usualGapMs(pairs.map(([failed]) => failed));
  const isInFile =
    usualGapMs(retries) < IN_FILE_MS + 2 * sendingMs &&
    shareInOrder(retries.map(({ sequence }) => sequence)) >= IN_ORDER_SHARE;
  return isAtOnce || isInFile ? [{ mistake: 'no-jitter', attempts: pairs.flat(), pairs }] : [];
}

/** The median time between two arrivals, which a stall of the machine does not move. */
function usualGapMs(attempts: Attempt[]): number {
  const arrivals = ascending(attempts.map(({ arrivedMs }) => arrivedMs));
  return quantile(ascending(pairsOf(arrivals).map(([earlier, later]) => later - earlier)), 0.5);
}

function ascending(numbers: number[]): number[] {
  return numbers.sort((one, other) => one - other);
}

function quantile(sorted: number[], share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))] as number;
}

/** Of all pairs of these numbers, the share in which the earlier is the lower. */
function shareInOrder(numbers: number[]): number {
  const inOrder = numbers.flatMap((number, index) => numbers.slice(index + 1).map((later) => number < later));
  return inOrder.filter(Boolean).length / inOrder.length;
}
