import { InputError } from '../../base/input/input-error.ts';
import { quoted } from '../../base/input/printable.ts';
import type { StoredRow } from '../../judge/rows/stored-row.ts';
import { isJsonObject, type Json, type JsonObject, parseJsonBody } from '../../noryo/contract/json-body.ts';
import { namePaths, unwrapper } from '../../noryo/wire/read-back.ts';
import type { Wire } from '../../noryo/wire/wire.ts';

type Column = keyof StoredRow;

/** Where two names stand for one column, the later wins. */
const COLUMNS = new Map<string, Column>([
  ['transactionid', 'transactionId'],
  ['externaltransactionid', 'transactionId'],
  ['descriptor', 'descriptor'],
  ['id', 'id'],
  ['merchant', 'merchant'],
  ['revision', 'revision'],
]);
/** As databases and languages print a missing value. */
const NOTHING = /^(|null|NULL|\\N|None|nil|<nil>|undefined)$/;
/** As mysql, and `COPY` in PostgreSQL, print them between tabs. */
const ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r', 0: '\0' };

function folded(name: string): string {
  return name.length > 100 ? '' : name.toLowerCase().replace(/[-_\s"']/g, '');
}

/** Whether a row can be tied to its transaction by this column. */
export function isTieColumn(name: string): boolean {
  const column = COLUMNS.get(folded(name));
  return column === 'transactionId' || column === 'descriptor';
}

/** The columns that we read, each with its place in the header. */
export function columnsAmong(header: string[]): [Column, number][] {
  // MongoDB adds an `_id` of its own to each row.
  const names = header.map((name) => (name === '_id' && header.includes('id') ? '' : folded(name)));
  const places = new Map<Column, number>();
  for (const [name, column] of COLUMNS) {
    const place = names.indexOf(name);
    if (place !== names.lastIndexOf(name)) {
      throw new InputError(`two columns are named "${column}". Select one, or rename the other.`);
    }
    if (place >= 0) places.set(column, place);
  }
  return [...places];
}

export type RowReader = (cells: [Column, Json | undefined][]) => StoredRow;

/** What helps to read a cell rightly. */
export interface Known {
  /** A client stores what it was sent, so its cells are read in the wire's shape too. */
  wire?: Wire;
  /** Whether the trial had this merchant, descriptor or transaction id. */
  has?(text: string): boolean;
}

export function rowReader({ wire, has = () => false }: Known): RowReader {
  const paths = [...(wire ? namePaths(wire) : []), ['name']];
  const unwrap: Partial<Record<Column, (text: string) => string>> = {
    id: wire && unwrapper(wire, 'id'),
    merchant: wire && unwrapper(wire, 'merchant.name'),
    revision: wire && unwrapper(wire, 'revision'),
  };

  /** Some programs escape a cell, some quote it, and some do neither. Take the reading that matches a name in the trial. */
  function meant(text: string): string {
    if (!/^"|\\/.test(text)) return text;
    const unquoted = /^"([^"]|"")*"$/.test(text.slice(0, 5000)) ? text.slice(1, -1).replaceAll('""', '"') : text;
    const unescaped = text.replace(/\\([\\tnr0])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
    return [text, unquoted, unescaped].find(has) ?? text;
  }

  function textOf(column: Column, cell: Json | undefined): string | null {
    if (cell === undefined || cell === null) return null;
    if (column === 'merchant' && isJsonObject(cell)) return nameIn(cell, paths);
    const text = typeof cell === 'string' || !(Array.isArray(cell) || isJsonObject(cell)) ? String(cell) : quoted(cell);
    // An identifier is kept as it is, since its spaces may be part of it.
    if (column === 'transactionId' || column === 'descriptor') return text === '' ? null : meant(text);
    const value = text.trim();
    if (column !== 'merchant') return NOTHING.test(value) ? null : value;
    const json = /^"?\{/.test(value)
      ? parseJsonBody(value.replace(/^"(.*)"$/s, (_, inner: string) => inner.replaceAll('""', '"')))
      : null;
    if (json && 'value' in json) return nameIn(json.value, paths);
    return NOTHING.test(value) && !(value && has(value)) ? null : meant(value);
  }

  return (cells) =>
    Object.fromEntries(
      cells.map(([column, cell]) => {
        const text = textOf(column, cell);
        return [column, text && (unwrap[column]?.(text) ?? text)];
      }),
    );
}

function nameIn(merchant: JsonObject, paths: string[][]): string | null {
  const step = (value: unknown, name: string): unknown =>
    typeof value === 'object' ? (value as JsonObject | null)?.[name] : undefined;
  return paths.map((path) => path.reduce(step, merchant)).find((name) => typeof name === 'string') ?? null;
}
