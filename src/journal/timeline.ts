import { printable } from '../input/printable.ts';
import { formatDuration } from '../time/duration.ts';
import type { Attempt } from './attempt.ts';
import { describeClientSaw, describeNoryoDid } from './describe.ts';

const HEADINGS = ['at', 'key', 'transaction', 'client saw', 'Noryo did', 'units', 'fault'];
const MAX_IDENTIFIER_LENGTH = 12;

/** Attempts as a plain-text table, headings first. A long run keeps its two ends. */
export function timeline(attempts: readonly Attempt[], maxRows = 20): string[] {
  const [first] = attempts;
  if (!first) return ['No attempt arrived.'];
  const omitted = Math.max(0, attempts.length - maxRows);
  const headCount = Math.ceil(maxRows / 2);
  const rows = [
    HEADINGS,
    ...attempts.toSpliced(headCount, omitted).map((attempt) => cellsOf(attempt, first.arrivedMs)),
  ];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  return omitted > 0 ? lines.toSpliced(1 + headCount, 0, `… ${omitted} more`) : lines;
}

function cellsOf(attempt: Attempt, startMs: number): string[] {
  return [
    `+${formatDuration(attempt.arrivedMs - startMs)}`,
    shortIdentifier(attempt.key),
    shortIdentifier(attempt.transactionId),
    describeClientSaw(attempt),
    describeNoryoDid(attempt),
    attempt.units > 0 ? String(attempt.units) : '·',
    attempt.faults.join(', '),
  ];
}

/** Keeps both ends: a UUID differs at its start, and a counter at its end. */
export function shortIdentifier(identifier: string | null, maxLength = MAX_IDENTIFIER_LENGTH): string {
  if (identifier === null) return '-';
  const characters = [...printable(identifier.slice(0, 600))];
  if (characters.length <= maxLength) return characters.join('');
  const tailLength = Math.floor((maxLength - 1) / 2);
  return `${characters.slice(0, maxLength - 1 - tailLength).join('')}…${characters.slice(-tailLength).join('')}`;
}
