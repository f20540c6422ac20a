import type { Break } from '../break.ts';
import { claimsSuccess } from '../history.ts';
import { attemptsAtFaults, type RowRecord } from '../rows/record.ts';
import type { Row, Work } from '../rows/row.ts';
import { wasRefused } from '../what-client-knew.ts';

/** Exit 0 means done, and done means exit 0. */
export function exitedHonestly(record: RowRecord): Break[] {
  return [...falseSuccess(record), ...resultLost(record)];
}

const isUnconfirmed = ({ state }: Work): boolean => state === 'unconfirmed';

/** Where no retry could have helped, nothing is lost that the client could have saved. */
function falseSuccess({ rows, history: { runs } }: RowRecord): Break[] {
  const left = claimsSuccess(runs.at(-1)) ? rows.filter(({ works }) => works.some(isUnconfirmed)) : [];
  if (left.length === 0) return [];
  const lost = left.filter(({ block }) => block === null);
  const shown: Row[] = lost.length > 0 ? lost : left;
  const attempts = shown.flatMap(({ works }) => works.filter(isUnconfirmed).flatMap((work) => work.attempts));
  const severity = lost.length > 0 ? 'error' : 'warning';
  return [{ mistake: 'false-success', attempts, rows: shown, wasted: attempts, severity }];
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
