import { printable } from '../../base/input/printable.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt } from './attempt.ts';
import { describeClientSaw, describeNoryoDid } from './describe.ts';
import { rounded } from './new-attempt.ts';
import type { PrintedLine } from './printed.ts';

const MAX_IDENTIFIER_LENGTH = 12;
const MAX_DESCRIPTOR_LENGTH = 100;
/** Events get this many rows on top of those for attempts. */
const MAX_EVENT_ROWS = 6;
const GAP = '  ';

/** An attempt in brief. */
export interface AttemptSummary
  extends Pick<Attempt, 'requestId' | 'route' | 'key' | 'transactionId' | 'units' | 'faults' | 'replica'> {
  /** Its first 100 characters. */
  descriptor: string | null;
  /** When it arrived, in milliseconds after the first attempt of its list. */
  atMs: number;
  /** Such as `500 internal_error`. */
  clientSaw: string;
  /** Such as `settled`. */
  noryoDid: string;
}

export type StoreFailure = 'refused' | 'unconfirmed' | 'down' | 'down-when-submitted' | 'full' | 'torn';

/** Something that happened to the client's processes during a trial. */
export interface TimelineEvent {
  /** When, on the same scale as the attempts beside it. */
  atMs: number;
  /** A `kill` is logged once the process has gone, with the time at which the signal was sent. */
  kind:
    | 'start'
    | 'exit'
    | 'kill'
    | 'pause'
    | 'resume'
    | 'recover'
    | 'failure-began'
    | 'failure-ended'
    | 'store-failed'
    | 'store-mended'
    | 'time-passed';
  /** Whose it is, if it is a process's. */
  process?: 'command' | 'service';
  /** Its name, if it is one of a config's `services`. */
  service?: string;
  replica?: number;
  exitCode?: number;
  /** For a kill: the signal, and the attempt during which it was sent, if any. */
  signal?: 'SIGKILL' | 'SIGTERM';
  requestId?: string;
  /** The kill struck only the child that made the call. */
  isAlone?: boolean;
  /** The client's own writes on either side of the kill. The second, if there is one, was never made. */
  between?: { after: string; before: string | null; isTruncation: boolean; isAnswer: boolean };
  /** How what the client writes to failed. */
  store?: StoreFailure;
  /** Such as `the command got SIGKILL`. */
  text: string;
}

/** To follow "the", such as `command` or `worker service`. */
export function titleOf({ process = 'service', service }: Pick<TimelineEvent, 'process' | 'service'>): string {
  return service ? `${service} service` : process;
}

/** More than one copy of the client ran. */
export function hasReplicas(events: readonly TimelineEvent[]): boolean {
  return events.some(({ replica = 1 }) => replica > 1);
}

/** The moment from which a timeline counts. */
export function originMs(attempts: readonly Attempt[], events: readonly TimelineEvent[]): number {
  return attempts[0]?.arrivedMs ?? events[0]?.atMs ?? 0;
}

const COLUMNS: Record<string, (attempt: AttemptSummary) => string> = {
  at: timeOf,
  replica: ({ replica }) => String(replica ?? '?'),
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

interface TableOptions {
  maxRows: number;
  maxWidth?: number;
  events?: readonly TimelineEvent[];
  /** Timed as the events are. They are all shown, on top of `maxRows`. */
  printed?: readonly PrintedLine[];
}

/** Attempts as a plain-text table, headings first. A long run keeps its two ends. */
export function timeline(
  attempts: readonly Attempt[],
  events: readonly TimelineEvent[] = [],
  printed: readonly PrintedLine[] = [],
): string[] {
  const startMs = originMs(attempts, events);
  const later = isEventful(events) ? events.filter(({ atMs }) => atMs > startMs) : [];
  const beside = { events: timedFrom(startMs, later), printed: timedFrom(startMs, printed) };
  return summaryTable(summarise(attempts), { maxRows: 20, ...beside });
}

/** The events that explain these attempts: those among them or, if there are none, those that followed, and a strike that came before. */
export function eventsAround(attempts: readonly Attempt[], events: readonly TimelineEvent[]): TimelineEvent[] {
  if (!isEventful(events)) return [];
  const startMs = originMs(attempts, events);
  const later = events.filter(({ atMs }) => atMs >= startMs);
  const among = later.filter(({ atMs }) => atMs < (attempts.at(-1)?.arrivedMs ?? 0));
  // Not every system tells which replica sent an attempt, so their starts are what shows that there were two.
  const isShown = (event: TimelineEvent): boolean =>
    hasReplicas(events) || (!isRoutine(event) && later.every(isRoutine));
  const earlier = events.filter((event) => event.atMs < startMs && isShown(event));
  return timedFrom(startMs, [...earlier, ...(among.some(({ kind }) => kind !== 'exit') ? among : later)]);
}

function isRoutine({ kind }: TimelineEvent): boolean {
  return kind === 'start' || kind === 'exit';
}

/** One start and one exit of each process are not worth showing. */
function isEventful(events: readonly TimelineEvent[]): boolean {
  const starts = events.filter(({ kind }) => kind === 'start');
  return !events.every(isRoutine) || new Set(starts.map(titleOf)).size < starts.length;
}

function timedFrom<Timed extends { atMs: number }>(startMs: number, events: readonly Timed[]): Timed[] {
  return events.map((event) => ({ ...event, atMs: rounded(event.atMs - startMs) }));
}

export function summarise(attempts: readonly Attempt[]): AttemptSummary[] {
  const startMs = attempts[0]?.arrivedMs ?? 0;
  return attempts.map((attempt) => ({
    requestId: attempt.requestId,
    atMs: Math.round(attempt.arrivedMs - startMs),
    route: attempt.route,
    key: attempt.key,
    transactionId: attempt.transactionId,
    descriptor: attempt.descriptor?.slice(0, MAX_DESCRIPTOR_LENGTH) ?? null,
    clientSaw: describeClientSaw(attempt),
    noryoDid: describeNoryoDid(attempt),
    units: attempt.units,
    faults: attempt.faults,
    ...(attempt.replica && { replica: attempt.replica }),
  }));
}

export function summaryTable(
  attempts: readonly AttemptSummary[],
  { maxRows, maxWidth = Number.POSITIVE_INFINITY, events = [], printed = [] }: TableOptions,
): string[] {
  if (attempts.length === 0)
    return ['No attempt arrived.', ...printed.map((line) => `${timeOf(line)}${GAP}${asideOf(line)}`)];
  const rows = byTime([...attempts, ...events]);
  const room = maxRows + Math.min(events.length, MAX_EVENT_ROWS);
  const omitted = Math.max(0, rows.length - room);
  const headCount = Math.ceil(room / 2);
  const shown = byTime([...rows.toSpliced(headCount, omitted), ...printed]);
  const cellsOf = (heading: string, cell: (attempt: AttemptSummary) => string): string[] =>
    shown.map((row) => ('text' in row ? (heading === 'at' ? timeOf(row) : '') : cell(row)));
  const columns = new Map(
    Object.entries(COLUMNS).map(([heading, cell]) => [heading, padded([heading, ...cellsOf(heading, cell)])]),
  );
  if (shown.every((row) => 'text' in row || row.route === 'create')) columns.delete('call');
  if (shown.every((row) => 'text' in row || !row.replica)) columns.delete('replica');
  const lineAt = (row: number): string => [...columns.values()].map((cells) => cells[row]).join(GAP);
  for (const spare of SPARE_COLUMNS) if (lineAt(0).length > maxWidth) columns.delete(spare);
  const lines = [null, ...shown].map((row, index) =>
    row && 'text' in row ? `${columns.get('at')?.[index]?.concat(GAP) ?? ''}${asideOf(row)}` : lineAt(index).trimEnd(),
  );
  return omitted > 0 ? lines.toSpliced(2 + shown.indexOf(rows[headCount - 1] as Row), 0, `… ${omitted} more`) : lines;
}

type Row = AttemptSummary | TimelineEvent | PrintedLine;

function asideOf(row: TimelineEvent | PrintedLine): string {
  return 'kind' in row ? `── ${row.text}` : `${row.name} │ ${row.text}`;
}

/** An attempt's time is rounded, and must not come out after the kill that it set off. */
function byTime(rows: Row[]): Row[] {
  const placeOf = (row: Row): number => ('text' in row ? row.atMs : row.atMs - 0.5);
  return rows.sort((one, other) => placeOf(one) - placeOf(other));
}

export function timeOf({ atMs }: { atMs: number }): string {
  return `${atMs < 0 ? '-' : '+'}${formatDuration(Math.abs(atMs))}`;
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
