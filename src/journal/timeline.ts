import { printable } from '../input/printable.ts';
import { formatDuration } from '../time/duration.ts';
import type { Attempt } from './attempt.ts';
import { describeClientSaw, describeNoryoDid } from './describe.ts';

const MAX_IDENTIFIER_LENGTH = 12;
const GAP = '  ';

/** An attempt in brief. */
export interface AttemptSummary
  extends Pick<Attempt, 'requestId' | 'route' | 'key' | 'transactionId' | 'units' | 'faults'> {
  /** When it arrived, in milliseconds after the first attempt of its list. */
  atMs: number;
  /** Such as `500 internal_error`. */
  clientSaw: string;
  /** Such as `settled`. */
  noryoDid: string;
}

const COLUMNS: Record<string, (attempt: AttemptSummary) => string> = {
  at: ({ atMs }) => `+${formatDuration(atMs)}`,
  call: ({ route }) => route,
  key: ({ key }) => shortIdentifier(key),
  transaction: ({ transactionId }) => shortIdentifier(transactionId),
  'client saw': ({ clientSaw }) => clientSaw,
  'Noryo did': ({ noryoDid }) => noryoDid,
  units: ({ units }) => (units > 0 ? String(units) : '·'),
  fault: ({ faults }) => faults.join(', '),
};
/** The columns that give way on a narrow page, in that order. */
const SPARE_COLUMNS = ['fault', 'transaction', 'at'];

/** Attempts as a plain-text table, headings first. A long run keeps its two ends. */
export function timeline(attempts: readonly Attempt[], maxRows = 20): string[] {
  return summaryTable(summarise(attempts), { maxRows });
}

export function summarise(attempts: readonly Attempt[]): AttemptSummary[] {
  const startMs = attempts[0]?.arrivedMs ?? 0;
  return attempts.map((attempt) => ({
    requestId: attempt.requestId,
    atMs: Math.round(attempt.arrivedMs - startMs),
    route: attempt.route,
    key: attempt.key,
    transactionId: attempt.transactionId,
    clientSaw: describeClientSaw(attempt),
    noryoDid: describeNoryoDid(attempt),
    units: attempt.units,
    faults: attempt.faults,
  }));
}

export function summaryTable(
  attempts: readonly AttemptSummary[],
  { maxRows, maxWidth = Number.POSITIVE_INFINITY }: { maxRows: number; maxWidth?: number },
): string[] {
  if (attempts.length === 0) return ['No attempt arrived.'];
  const omitted = Math.max(0, attempts.length - maxRows);
  const headCount = Math.ceil(maxRows / 2);
  const shown = attempts.toSpliced(headCount, omitted);
  const columns = new Map(
    Object.entries(COLUMNS).map(([heading, cell]) => [heading, padded([heading, ...shown.map(cell)])]),
  );
  if (shown.every(({ route }) => route === 'create')) columns.delete('call');
  const lineAt = (row: number): string => [...columns.values()].map((cells) => cells[row]).join(GAP);
  for (const spare of SPARE_COLUMNS) if (lineAt(0).length > maxWidth) columns.delete(spare);
  const lines = Array.from({ length: 1 + shown.length }, (_, row) => lineAt(row).trimEnd());
  return omitted > 0 ? lines.toSpliced(1 + headCount, 0, `… ${omitted} more`) : lines;
}

function padded(cells: string[]): string[] {
  const width = Math.max(...cells.map(({ length }) => length));
  return cells.map((cell) => cell.padEnd(width));
}

/** Keeps both ends: a UUID differs at its start, and a counter at its end. */
export function shortIdentifier(identifier: string | null, maxLength = MAX_IDENTIFIER_LENGTH): string {
  if (identifier === null) return '-';
  const characters = [...printable(identifier.slice(0, 600))];
  if (characters.length <= maxLength) return characters.join('');
  const tailLength = Math.floor((maxLength - 1) / 2);
  return `${characters.slice(0, maxLength - 1 - tailLength).join('')}…${characters.slice(-tailLength).join('')}`;
}
