import { pairsOf } from '../../common/lists.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import { isUndone, type Work } from '../../judge/rows/row.ts';
import { endedMs, isUnconfirmed } from '../../judge/what-client-knew.ts';
import { elapsedMs } from '../../time/real-time.ts';
import type { Progress } from './state.ts';

/** A service may retry for ever, so it is followed only as far as most limits go. */
const SERVICE_ATTEMPTS = 5;
const WORK_LEFT: Record<Work['state'], number> = { unsent: 2, unneeded: 2, unconfirmed: 1, refused: 0, delivered: 0 };

/** Asks the judge's own record, which is folded only when a step needs it. */
export function progressOf(record: () => RowRecord, isCalling: () => boolean, isService: boolean): Progress {
  const failures = (): Attempt[][] => record().works.map(({ attempts }) => attempts.filter(isUnconfirmed));
  return {
    get isUndone() {
      return record().works.some(isUndone);
    },
    get isBlocked() {
      return record().rows.some(({ block }) => block !== null);
    },
    get workLeft() {
      return record().works.reduce((sum, { usual, state }) => sum + (usual ? WORK_LEFT[state] : 0), 0);
    },
    get isCalling() {
      return isCalling();
    },
    get isWaiting() {
      return record().history.attempts.some(({ clientSaw }) => clientSaw === null);
    },
    get retryAfterLeftMs() {
      const dueMs = (told: Attempt): number =>
        told.clientSaw?.retryAfterMs ? endedMs(told) + told.clientSaw.retryAfterMs : 0;
      return record().history.attempts.reduce((latest, attempt) => Math.max(latest, dueMs(attempt)), 0) - elapsedMs();
    },
    get mayHaveRetriesLeft() {
      const failed = failures();
      const firstRetry = failed.reduce((first, [, retry]) => Math.min(first, retry?.sequence ?? first), Infinity);
      const hasMovedOn = failed.some(([first]) => first && first.sequence > firstRetry);
      return !hasMovedOn && !(isService && failed.some(({ length }) => length >= SERVICE_ATTEMPTS));
    },
    get longestBackoffMs() {
      const pairs = failures().flatMap(pairsOf);
      return pairs.reduce((most, [failed, retry]) => Math.max(most, retry.arrivedMs - failed.arrivedMs), 0);
    },
  };
}
