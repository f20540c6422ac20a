import type { Break } from '../break.ts';
import { claimsSuccess, type History } from '../history.ts';
import { merged } from '../operations.ts';
import { attemptsAtFaults, lostRows, type RowRecord } from '../rows/record.ts';
import { isUndone, type Row } from '../rows/row.ts';
import { endedCleanly, isStranded } from '../run-endings.ts';
import { gotResult, unitsOf } from '../what-client-knew.ts';
import { givenUp } from './given-up.ts';

/** Rows that were never sent are shown with this many of the attempts that a fault hit. */
const MAX_SHOWN = 10;

/** Each row that was not refused ends with its result, by whatever route, and is stored once. */
export function finished(record: RowRecord): Break[] {
  const lost = lostRows(record);
  return [
    ...givenUp(record),
    ...(lost.length > 0 ? [loss(lost, record)] : unrecovered(record)),
    ...underExpected(record),
    ...duplicated(record),
  ];
}

/** All the rows that a trial lost are one harm. It is `false-success` if the command exited 0 and `--results` shows no row missing. */
function loss(rows: Row[], record: RowRecord): Break {
  const isMissing = (row: Row): boolean => record.lacks.get(row)?.isMissing === true;
  const own = merged(rows.map(({ attempts }) => attempts));
  return {
    mistake: claimsSuccess(record.history.runs.at(-1)) && !rows.some(isMissing) ? 'false-success' : 'result-missing',
    attempts: own.length > 0 ? own : attemptsAtFaults(record).slice(0, MAX_SHOWN),
    rows,
    wasted: rows.flatMap((row) =>
      isMissing(row) ? row.attempts : row.works.filter(isUndone).flatMap(({ attempts }) => attempts),
    ),
  };
}

/** Every row is there, but a job never leaves the queue, or the client never stops failing. */
function unrecovered(record: RowRecord): Break[] {
  const run = record.history.runs.at(-1);
  if (!record.isFinal || record.lacks.size > 0 || run?.stoppedBy !== 'time-limit') return [];
  const isBroken = isStranded(run) || (run.isSupervised && aftermathOf(record.history).failedStarts > 1);
  return isBroken ? [{ mistake: 'not-recovered', attempts: attemptsAtFaults(record), rows: [], run }] : [];
}

/** When the last kill came or the failure ended, and how often the client has failed since. */
export function aftermathOf({ events }: History): { sinceMs: number; failedStarts: number } {
  const trouble = events.findLast(({ kind }) => kind === 'kill' || kind === 'failure-ended' || kind === 'store-mended');
  const sinceMs = trouble?.atMs ?? Number.NEGATIVE_INFINITY;
  return { sinceMs, failedStarts: events.filter(({ atMs, exitCode }) => atMs > sinceMs && exitCode).length };
}

/** Nothing kept the client from finishing every row, so its own invariants should hold. */
export function shouldBeComplete({ isFinal, rows }: RowRecord): boolean {
  return isFinal && !rows.some(({ isRefused }) => isRefused);
}

/** `happy-path` has no baseline, so its bill is compared with `--expect-units`. */
function underExpected({ history: { attempts, baseline, expectedUnits, runs }, operations }: RowRecord): Break[] {
  const hasEnded = attempts.length > 0 && runs.every(endedCleanly);
  if (baseline || !hasEnded || unitsOf(attempts) >= (expectedUnits ?? 0)) return [];
  const shared = operations.filter((operation) => operation.filter(gotResult).length > 1);
  return [{ mistake: 'work-skipped', ...(shared.length > 0 ? { attempts: shared.flat() } : { attempts, rows: [] }) }];
}

/** A table that keeps each revision may have one more entry for each refresh that the baseline did not make. */
function duplicated({ stored }: RowRecord): Break[] {
  const keepsRevisions = stored.some(({ usualCount, rows }) => usualCount > rows.length);
  const extraRefreshes = ({ works: [, ...refreshes], isNew }: Row): number =>
    isNew ? 0 : refreshes.reduce((sum, { attempts, usual }) => sum + unitsOf(attempts) - unitsOf(usual ?? []), 0);
  return stored.flatMap(({ rows, attempts, entries: { length: count }, usualCount }): Break[] => {
    const extra = keepsRevisions ? rows.reduce((sum, row) => sum + Math.max(0, extraRefreshes(row)), 0) : 0;
    return usualCount > 0 && count > usualCount + extra
      ? [{ mistake: 'result-duplicated', attempts, rows, count, usualCount }]
      : [];
  });
}
