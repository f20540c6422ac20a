import { pairsOf } from '../../base/common/lists.ts';
import { elapsedMs } from '../../base/time/real-time.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import { isUndone, type Work } from '../../judge/rows/row.ts';
import { endedMs, isUnconfirmed, wasLockedOut, wasRefused, wasToldToWaitLong } from '../../judge/what-client-knew.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Progress } from './state.ts';

const WORK_LEFT: Record<Work['state'], number> = { unsent: 2, unneeded: 2, unconfirmed: 1, refused: 0, delivered: 0 };

/** Asks the judge's own record, which is folded only when a step needs it. */
export function progressOf(record: () => RowRecord, isCalling: () => boolean): Progress {
  return {
    get isUndone() {
      return record().rows.some(({ isRefused, works }) => !isRefused && works.some(isUndone));
    },
    get hasRefusal() {
      return record().history.attempts.some(wasRefused);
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
        told.clientSaw?.retryAfterMs && !wasToldToWaitLong(told) ? endedMs(told) + told.clientSaw.retryAfterMs : 0;
      return record().history.attempts.reduce((latest, attempt) => Math.max(latest, dueMs(attempt)), 0) - elapsedMs();
    },
    get mostAttempts() {
      return record().works.reduce((most, { attempts }) => Math.max(most, attempts.length), 0);
    },
    get longestBackoffMs() {
      const pairs = record().works.flatMap(({ attempts }) =>
        pairsOf(attempts.filter((one) => isUnconfirmed(one) || wasLockedOut(one))),
      );
      return pairs.reduce((most, [failed, retry]) => Math.max(most, retry.arrivedMs - failed.arrivedMs), 0);
    },
  };
}
