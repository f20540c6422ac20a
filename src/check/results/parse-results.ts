import { decodeText } from '../../base/input/decode-text.ts';
import { InputError } from '../../base/input/input-error.ts';
import { delimiterOf, MAX_LINES_BEFORE, readTable, TableError } from '../../base/input/table.ts';
import type { StoredRow } from '../../judge/rows/stored-row.ts';
import type { Json, JsonObject } from '../../noryo/contract/json-body.ts';
import { isJsonObject, parseJson, placeOfJsonError } from '../../noryo/contract/json-body.ts';
import type { Known, RowReader } from './columns.ts';
import { columnsAmong, isTieColumn, rowReader } from './columns.ts';

const MAX = { rows: 1_000_000, columns: 2000, values: 5_000_000 };
const JSON_START = /^\s*(\[\s*($|[{\]]|\[")|\{\s*($|["}]))/;

/** Reads what `--results` printed. No output at all is no rows, as from `sqlite3` on an empty table. */
export function parseResults(bytes: Buffer, known: Known = {}): StoredRow[] {
  const text = decodeText(bytes);
  if (typeof text !== 'string') throw new InputError(`the output ${text.problem}. Have the line print UTF-8.`);
  if (/^(null)?$/.test(text.trim())) return [];
  // Counted before anything is parsed, which takes many times the memory.
  requireAtMost('rows', Math.max(...[/\r\n?|\n/g, /\{/g].map((mark) => countOf(mark, text, MAX.rows))));
  requireAtMost('values', countOf(/[,;|\t[]/g, text, MAX.values));

  const lines = text.split(/\r\n?|\n/);
  for (const [start, line] of lines.slice(0, MAX_LINES_BEFORE).entries()) {
    if (JSON_START.test(line)) return fromJson(lines, start, rowReader(known));
    const delimiter = delimiterOf(line, isTieColumn);
    if (delimiter) return fromTable(lines, start, delimiter, rowReader(known));
  }
  throw new InputError(
    'the output is not JSON, and no line is a header with transactionId or descriptor as a column. Print CSV, as sqlite3 -header -csv and psql -X --csv do, and rename a column with AS.',
  );
}

/** It stops counting past `most`. */
function countOf(mark: RegExp, text: string, most: number): number {
  let count = 0;
  while (count <= most && mark.test(text)) count += 1;
  return count;
}

function requireAtMost(what: keyof typeof MAX, count: number): void {
  if (count > MAX[what])
    throw new InputError(`the output has over ${MAX[what].toLocaleString('en')} ${what}. Select fewer.`);
}

function fromTable(lines: string[], start: number, delimiter: string, rowOf: RowReader): StoredRow[] {
  const header = lines[start] as string;
  requireAtMost('columns', header.split(delimiter, MAX.columns + 1).length);
  // Between tabs or bars, databases print a cell as it is. A program that quotes all its cells quotes the header's too.
  const hasQuotes = ',;'.includes(delimiter) || header.includes('"');
  let columns: [keyof StoredRow, number][] | undefined;
  const rows: StoredRow[] = [];
  try {
    readTable(lines, { start, delimiter, hasQuotes, isTrimmed: false }, (cells) => {
      if (!columns) columns = columnsAmong(cells);
      // A line with no delimiter, such as a count of rows, is no row.
      else if (cells.length > 1 || !header.includes(delimiter))
        rows.push(rowOf(columns.map(([column, index]) => [column, cells[index]])));
    });
  } catch (error) {
    if (!(error instanceof TableError)) throw error;
    throw new InputError(
      `the table cannot be read at line ${error.line}: ${error.message} Print CSV, which quotes its delimiter.`,
    );
  }
  return rows;
}

function fromJson(lines: string[], start: number, rowOf: RowReader): StoredRow[] {
  const values = jsonValues(lines, start).flat();
  if (!values.every(isJsonObject)) throw new InputError('the JSON holds something other than an object for each row.');
  const objects = values as JsonObject[];
  const names = new Set<string>();
  for (const object of objects) for (const name in object) requireAtMost('columns', names.add(name).size);
  // JSON often leaves out an empty member, so a column that any row has is one that all have.
  const header = [...names];
  if (objects.length > 0 && !header.some(isTieColumn))
    throw new InputError('no row has a transactionId or a descriptor.');
  const columns = columnsAmong(header).map(([column, index]) => [column, header[index] as string] as const);
  return objects.map((object) => rowOf(columns.map(([column, name]) => [column, object[name]])));
}

/** One document, or one on each line. */
function jsonValues(lines: string[], start: number): Json[] {
  const isOnePerLine = /[}\]]\s*$/.test(lines[start]?.slice(-100) ?? '');
  const documents = isOnePerLine ? lines.slice(start) : [lines.slice(start).join('\n')];
  return documents.flatMap((document, index) => {
    try {
      return document.trim() === '' ? [] : [parseJson(document)];
    } catch (error) {
      throw new InputError(
        `the JSON that begins on line ${start + index + 1} cannot be read${placeOfJsonError(error)}. Print nothing else, as psql -X -At does.`,
      );
    }
  });
}
