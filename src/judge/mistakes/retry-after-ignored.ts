import type { Attempt } from '../../journal/attempt.ts';
import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import type { Evidence } from '../evidence.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { type Operation, pairsOf } from '../operations.ts';
import { FAST_FORWARD_NOTE, subjectOf } from '../phrases.ts';
import { endedMs, gotResult, isSameDay } from '../what-client-knew.ts';

const GRACE_MS = 50;

export const retryAfterIgnored = defineMistake({
  name: 'retry-after-ignored',
  severity: 'error',
  summary: 'A retry comes before Retry-After has passed.',
  isTimingSensitive: true,
  rule: contractRule('A17'),
  fix: `Wait at least as long as Retry-After says. It holds seconds, not milliseconds, or else an HTTP date. ${FAST_FORWARD_NOTE}`,
  find: (evidence) => evidence.repeated.flatMap((operation) => earlyReturn(operation, evidence)),
});

/** An attempt is early if every caller that may have sent it had been told to wait. */
function earlyReturn(operation: Operation, evidence: Evidence): Occurrence[] {
  if (!operation.some(askedMs)) return [];
  const callers = evidence.callersOf(operation);
  const toldToWait: Attempt[] = [];
  for (const [index, attempt] of operation.entries()) {
    const busy = toldToWait[toldToWait.length - callers];
    if (busy && attempt.arrivedMs < dueMs(busy) && evidence.remembers(busy, attempt)) {
      if (returnsOnTime(busy, operation.slice(index))) return [];
      const waited = formatDuration(Math.max(0, attempt.arrivedMs - endedMs(busy)));
      const asked = formatDuration(askedMs(busy));
      return [
        {
          attempts: operation,
          message: `${subjectOf(busy)} was told to wait ${asked}, and came back after ${waited}.`,
        },
      ];
    }
    if (askedMs(attempt) > 0) toldToWait.push(attempt);
  }
  return [];
}

/**
 * A twin that was already on its way looks like an early retry, until the caller that was told to wait comes back:
 * on time, and when no failure since has called for another attempt so soon.
 */
function returnsOnTime(busy: Attempt, fromEarlyOne: Attempt[]): boolean {
  return pairsOf(fromEarlyOne).some(
    ([previous, attempt]) =>
      attempt.arrivedMs >= dueMs(busy) &&
      isSameDay(busy, attempt) &&
      (gotResult(previous) || (askedMs(previous) > 0 && attempt.arrivedMs >= dueMs(previous))),
  );
}

function askedMs({ clientSaw }: Attempt): number {
  return clientSaw?.retryAfterMs ?? 0;
}

function dueMs(busy: Attempt): number {
  return endedMs(busy) + askedMs(busy) - GRACE_MS;
}
