import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Break } from '../break.ts';
import { endedUnconfirmed, type Operation } from '../operations.ts';
import { blockOf } from '../rows/blocks.ts';
import { type RowRecord, stopUnderFailure, wasDropped, wrongRows } from '../rows/record.ts';
import type { Row, Work } from '../rows/row.ts';
import { endedMs, isUnconfirmed, wasToldToWaitLong } from '../what-client-knew.ts';

/** The work that a retry loop left, though a retry would have got it. Where that lost a row, the loss is reported instead. */
export function givenUp(record: RowRecord): Break[] {
  const stop = stopUnderFailure(record);
  if (stop) return stop.exitCode === 0 ? [] : passedOver(stop.rows, record);
  if (!record.canJudgeRetries || record.isFinal) return [];
  const { attempts, runs, rules } = record.history;
  const longWait = attempts.findLast(wasToldToWaitLong);
  // Work that was under way when the client was told to wait for long may wait too.
  const isPostponed = (work: Work): boolean =>
    wasToldToWaitLong(lastOf(work)) ||
    (longWait !== undefined && endedMs(lastOf(work)) >= longWait.arrivedMs && startOf(work) <= endedMs(longWait));
  const wrong = wrongRows(record);
  const works = record.rows.flatMap((row) => (row.isRefused || wrong.has(row) ? [] : row.works));
  return works.flatMap((work): Break[] => {
    const { attempts, operations, usual } = work;
    if (attempts.length === 0 || isPostponed(work) || (runs.length > 0 && blockOf(lastOf(work), rules))) return [];
    if (isLeft(work) && wasDropped(attempts, record)) return [{ mistake: 'never-retried', attempts, wasted: attempts }];
    // Only a baseline can say that what came next was the same purchase.
    const isAbandoned = (one: Operation): boolean => one.length > 1 && endedUnconfirmed(one);
    const asOne = isLeft(work) && attempts.length > 1 ? [attempts] : [];
    const left = usual ? asOne : operations.slice(0, isLeft(work) ? undefined : -1).filter(isAbandoned);
    return left.map((shown) => ({
      mistake: 'abandoned',
      attempts: shown,
      wasted: work.state === 'delivered' ? [] : shown,
      severity: runs.length > 0 ? 'error' : 'warning',
      isTimingSensitive: true,
    }));
  });
}

/**
 * A command that stops at a lasting failure may drop its other retries. Work that it had dropped before it began the
 * blocked work has no such excuse. A fault that strikes by chance excuses nothing here, since a retry might get through.
 */
function passedOver(rows: Row[], { history: { rules, hasReruns } }: RowRecord): Break[] {
  if (hasReruns) return [];
  const works = rows.flatMap((row) => row.works);
  const unfinished = works.filter(({ state }) => state === 'unconfirmed' || state === 'refused');
  const blocked = unfinished.filter((work) => ![null, 'unlucky'].includes(blockOf(lastOf(work), rules)));
  const startsMs = blocked.filter(isLeft).map(startOf);
  const lastStartMs = startsMs.reduce((latest, ms) => Math.max(latest, ms), blocked.length > 0 ? -Infinity : Infinity);
  const isBlocked = new Set(blocked);
  return unfinished.flatMap((work): Break[] => {
    const { attempts } = work;
    if (isBlocked.has(work) || !isLeft(work) || endedMs(lastOf(work)) >= lastStartMs) return [];
    return [{ mistake: attempts.length > 1 ? 'abandoned' : 'never-retried', attempts }];
  });
}

const lastOf = ({ attempts }: Work): Attempt => attempts.at(-1) as Attempt;
const startOf = ({ attempts }: Work): number => attempts[0]?.arrivedMs ?? 0;
const isLeft = (work: Work): boolean => work.state === 'unconfirmed' && isUnconfirmed(lastOf(work));
