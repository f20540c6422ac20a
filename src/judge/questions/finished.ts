import type { Attempt } from '../../journal/attempt.ts';
import type { Break } from '../break.ts';
import { claimsSuccess, type History, hasRun } from '../history.ts';
import { endedUnconfirmed, type Operation } from '../operations.ts';
import { attemptsAtFaults, type RowRecord, rowsLeft, wasDropped } from '../rows/record.ts';
import { isUndone, type Row, type Work } from '../rows/row.ts';
import { endedCleanly, wasNotCutShort } from '../run-endings.ts';
import { endedMs, gotResult, isUnconfirmed, unitsOf } from '../what-client-knew.ts';

/** Of the attempts that went wrong, for a row that has none of its own. */
const MAX_SHOWN = 10;

/** Each row that is not blocked ends with its result, by whatever route, and is stored once. */
export function finished(record: RowRecord): Break[] {
  return [
    ...givenUp(record),
    ...skipped(record),
    ...underExpected(record),
    ...unrecovered(record),
    ...missing(record),
    ...duplicated(record),
  ];
}

/** The work that the retry loop left unconfirmed. */
function givenUp(record: RowRecord): Break[] {
  if (!record.canJudgeRetries) return [];
  const hadChance = chanceToRetry(record);
  return record.rows.flatMap((row) =>
    (row.block ? [] : row.works).flatMap((work): Break[] => {
      const { attempts, operations, usual } = work;
      const isLeft = work.state === 'unconfirmed' && isUnconfirmed(attempts.at(-1) as Attempt) && hadChance(row, work);
      if (isLeft && wasDropped(attempts, record)) return [{ mistake: 'never-retried', attempts, wasted: attempts }];
      // Only a baseline can say that what came next was the same purchase.
      const isAbandoned = (one: Operation): boolean => one.length > 1 && endedUnconfirmed(one);
      const left = usual
        ? isLeft && attempts.length > 1
          ? [attempts]
          : []
        : operations.slice(0, isLeft ? undefined : -1).filter(isAbandoned);
      const severity = record.history.runs.length > 0 && !isLeftToChance(record) ? 'error' : 'warning';
      return left.map((shown) => ({
        mistake: 'abandoned',
        attempts: shown,
        wasted: work.state === 'delivered' ? [] : shown,
        severity,
        isTimingSensitive: true,
      }));
    }),
  );
}

/**
 * A command that stops at a blocked row leaves its other retries unmade, and only the lifting shows whether they come.
 * But one that went on to spend all its attempts on a later row has passed this one over.
 */
export function chanceToRetry({
  rows,
  lacks,
  mayHaveStoppedAtBlock,
  history,
}: RowRecord): (row: Row, work: Work) => boolean {
  const hasQueue = history.hasReruns || history.runs.some(({ isService }) => isService);
  const outlasted = rows.filter(({ block }) => block === 'failing' || block === 'postponed');
  const starts = outlasted.flatMap(({ works }) => works.find(isUndone)?.attempts[0]?.arrivedMs ?? []);
  const lastStartMs = starts.reduce((latest, startMs) => Math.max(latest, startMs), Number.NEGATIVE_INFINITY);
  return (row, { attempts }) =>
    !mayHaveStoppedAtBlock ||
    lacks.get(row)?.isFinal === true ||
    (!hasQueue && endedMs(attempts.at(-1) as Attempt) < lastStartMs);
}

/** Nothing kept the client from finishing every row, so its own invariants should hold. */
export function shouldBeComplete(record: RowRecord): boolean {
  const { history, rows, works } = record;
  const isExcused = rows.some(({ block }) => block !== null) || (isLeftToChance(record) && works.some(isUndone));
  return !isExcused && !history.isUntrusted && hasRun(history) && history.runs.every(wasNotCutShort);
}

/** Counted faults end if the client holds on. Those left to chance can outlast any client, by bad luck. */
function isLeftToChance({ history: { rules } }: RowRecord): boolean {
  return rules.some(({ times, probability, fired }) => times === 'always' && probability !== undefined && fired > 0);
}

/** Leaving a blocked row is right, and only the exit code is wrong. */
function skipped(record: RowRecord): Break[] {
  if (!claimsSuccess(record.history.runs.at(-1)) || !hasRun(record.history)) return [];
  const unsent = record.rows.filter(({ works }) => works.some(({ state }) => state === 'unsent'));
  const lost = unsent.filter(({ block }) => block === null);
  if (unsent.length === 0) return [];
  const [rows, severity] = lost.length > 0 ? ([lost, 'error'] as const) : ([unsent, 'warning'] as const);
  return [{ mistake: 'work-skipped', attempts: attemptsAtFaults(record), rows, severity }];
}

/** With no baseline to go by, the user's own figure. */
function underExpected({ history: { attempts, baseline, expectedUnits, runs }, operations }: RowRecord): Break[] {
  const hasEnded = attempts.length > 0 && runs.every(endedCleanly);
  if (baseline || !hasEnded || unitsOf(attempts) >= (expectedUnits ?? 0)) return [];
  const merged = operations.filter((operation) => operation.filter(gotResult).length > 1);
  return [{ mistake: 'work-skipped', ...(merged.length > 0 ? { attempts: merged.flat() } : { attempts, rows: [] }) }];
}

/** The trouble is over, and the client was kept going or run again. */
function unrecovered(record: RowRecord): Break[] {
  const { attempts, runs, baseline, afterLifting } = record.history;
  const run = runs.at(-1);
  if (!run || !baseline) return [];
  const rows = rowsLeft(record, 'isUndone');
  const { sinceMs, failedStarts } = aftermathOf(record.history);
  const isOutOfTime = run.stoppedBy === 'time-limit' && wasNotCutShort(run) && !record.mayHaveStoppedAtBlock;
  const sentNothing =
    run.isSupervised && attempts.length > 0 && attempts.every(({ arrivedMs }) => arrivedMs <= sinceMs);
  const isLost = rows.length > 0 && (isOutOfTime || run.pending === 0 || afterLifting !== null || sentNothing);
  if (!isLost && !(isOutOfTime && failedStarts > 1)) return [];
  const wasted = rows.flatMap(({ works }) => works.filter(isUndone).flatMap((work) => work.attempts));
  const shown = wasted.length > 0 ? wasted : attemptsAtFaults(record);
  return [{ mistake: 'not-recovered', attempts: shown, rows, wasted, isTimingSensitive: !claimsSuccess(run) }];
}

/** When the last kill came or the failure ended, and how often the client has failed since. */
export function aftermathOf({ events }: History): { sinceMs: number; failedStarts: number } {
  const trouble = events.findLast(({ kind }) => kind === 'kill' || kind === 'failure-ended');
  const sinceMs = trouble?.atMs ?? Number.NEGATIVE_INFINITY;
  return { sinceMs, failedStarts: events.filter(({ atMs, exitCode }) => atMs > sinceMs && exitCode).length };
}

function missing(record: RowRecord): Break[] {
  const { runs } = record.history;
  const rows = (record.later ?? record).history.results?.rows ? rowsLeft(record, 'isMissing') : [];
  const troubled = rows.length > 0 ? attemptsAtFaults(record).slice(0, MAX_SHOWN) : [];
  const admitsFailure = !claimsSuccess(runs.at(-1));
  const wasUnlucky = admitsFailure && isLeftToChance(record) && rowsLeft(record, 'isUndone').length > 0;
  return rows.map((row) => ({
    mistake: 'result-missing',
    attempts: row.attempts.length > 0 ? row.attempts : troubled,
    rows: [row],
    wasted: row.attempts,
    severity: wasUnlucky ? 'warning' : 'error',
    isTimingSensitive: admitsFailure,
  }));
}

/** A table that has several entries for a transaction even when nothing fails may be a log. */
function duplicated({ stored }: RowRecord): Break[] {
  const severity = stored.every(({ usualCount, rows }) => usualCount <= rows.length) ? 'error' : 'warning';
  return stored.flatMap(({ rows, attempts, entries: { length: count }, usualCount }): Break[] =>
    usualCount > 0 && count > usualCount
      ? [{ mistake: 'result-duplicated', attempts, rows, count, usualCount, severity }]
      : [],
  );
}
