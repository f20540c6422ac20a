import type { Break } from '../break.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import { foundNothing, type Stored } from '../rows/stored.ts';
import { versionsOf } from '../rows/versions.ts';
import { endedCleanly } from '../run-endings.ts';

const MAX_SHOWN = 50;

/** A row holds the newest result that Noryo gave for it, and the user's own invariants hold. */
export function storedTruly(record: RowRecord): Break[] {
  const { attempts, failedAssertions } = record.history;
  // With no attempt at all, what is stored is left from an earlier trial, and that has a doubt of its own.
  if (attempts.length === 0) return [];
  const breaks = record.stored.flatMap(({ rows, attempts, wrong, stale }): Break[] => {
    if (wrong) return [{ mistake: 'result-wrong', attempts, rows, wasted: attempts, wrong }];
    if (!stale || !record.isFinal || !rows.some((row) => record.lacks.has(row))) return [];
    const wasted = versionsOf(attempts).flatMap(({ revision, attempt }) => (revision > stale.held ? attempt : []));
    return [{ mistake: 'result-stale', attempts, rows, wasted, stale }];
  });
  // Nothing says which row an assertion is about, so it is shown with whatever followed the first fault.
  const firstHit = attempts.findIndex(({ faults }) => faults.length > 0);
  const shown = attempts.slice(Math.max(0, firstHit)).slice(0, MAX_SHOWN);
  const asserted = failedAssertions.map(
    (assertion): Break => ({ mistake: 'assertion-failed', attempts: shown, rows: [], assertion }),
  );
  return [...breaks, ...asserted, ...incomplete(record)];
}

/** Whether `--results` has a column that can be held against what Noryo gave. */
export function canCompare({ stored }: RowRecord): boolean {
  const entries = stored.flatMap((one) => one.entries);
  return entries.some(({ id, merchant, revision }) => [id, merchant, revision].some((cell) => cell !== undefined));
}

/** Warns of what `--results` leaves out in `happy-path`, since no later trial could notice its loss. */
function incomplete(record: RowRecord): Break[] {
  const { baseline, runs } = record.history;
  const hasEnded = runs.every(endedCleanly);
  if (baseline || !hasEnded || record.stored.every(({ entries }) => entries.length === 0)) return [];
  const rows = record.stored.flatMap(unshownRows);
  const attempts = rows.flatMap((row) => row.attempts);
  const uncompared = record.stored.flatMap((one) => one.attempts).slice(0, 1);
  return [
    ...(rows.length > 0 ? [{ mistake: 'results-incomplete', attempts, rows } as const] : []),
    ...(canCompare(record) ? [] : [{ mistake: 'results-incomplete', attempts: uncompared, rows: [] } as const]),
  ];
}

function unshownRows({ rows, entries }: Stored): Row[] {
  return rows.filter((row) => row.works[0].state === 'delivered' && !foundNothing(row)).slice(entries.length);
}
