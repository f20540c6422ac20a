import type { Break } from '../break.ts';
import { merged } from '../operations.ts';
import { attemptsAtFaults, lostRows, type RowRecord, stopUnderFailure, wrongRows } from '../rows/record.ts';
import { isUndone, type Row } from '../rows/row.ts';
import { wasRefused } from '../what-client-knew.ts';

/** Exit 0 means done, and done means exit 0. */
export function exitedHonestly(record: RowRecord): Break[] {
  return [...falseSuccess(record), ...resultLost(record)];
}

/** The rows that the command had left undone when it exited 0 during a lasting failure. */
export function leftInSilence(record: RowRecord): Row[] {
  const stop = stopUnderFailure(record);
  const isLeft = (place: number): boolean => {
    const row = stop?.rows[place];
    return row !== undefined && !row.isRefused && row.works.some(isUndone);
  };
  return stop?.exitCode === 0 ? record.rows.filter((_, place) => isLeft(place)) : [];
}

/** If the rerun left rows lost or wrong too, that graver harm is reported instead. */
function falseSuccess(record: RowRecord): Break[] {
  const rows = leftInSilence(record);
  if (rows.length === 0 || lostRows(record).length + wrongRows(record).size > 0) return [];
  return [{ mistake: 'false-success', attempts: merged(rows.map(({ attempts }) => attempts)), rows }];
}

function resultLost(record: RowRecord): Break[] {
  const gotAll = record.works.every(({ state, attempts }) => state === 'delivered' || attempts.length === 0);
  return (gotAll ? record.history.runs : []).flatMap((run): Break[] => {
    // Rows that wrongly share a key are one operation, which has its result though most of them were refused.
    if (!run.exitCode || run.isService || run.attempts.length === 0 || run.attempts.some(wasRefused)) return [];
    const hasFaults = run.attempts.some(({ effects }) => effects.length > 0);
    const attempts = hasFaults ? attemptsAtFaults(record) : run.attempts;
    return [{ mistake: 'result-lost', attempts, wasted: attempts, run, isTimingSensitive: true }];
  });
}
