import { isJsonObject, type Json, type JsonObject, parseJson } from '../../contract/json-body.ts';
import { decodeText } from '../../input/decode-text.ts';
import { InputError, messageOf } from '../../input/input-error.ts';
import { printable } from '../../input/printable.ts';
import { delimiterOf, MAX_LINES_BEFORE, readTable, TableError } from '../../input/table.ts';
import type { StoredRow } from '../../judge/rows/stored-row.ts';
import { columnsAmong, isTieColumn, type Known, type RowReader, rowReader } from './columns.ts';

const MAX_ROWS = 1_000_000;
const JSON_START = /^\s*(\[\s*($|[{\]]|\[")|\{\s*($|["}]))/;
/** The lines that `psql` and `sqlite3` draw around their output. */
const DECORATION = /^(?=.*(--|──))[-+|: \u2500-\u257f]+$|^\(\d+ rows?\)$|^Time: [\d.]+ ms/;
/** `psql -x` prints a line for each column, and the first would pass for a header. */
const EXPANDED = /^[-+─┌]+\[ RECORD 1 \]/;
/** A header in a layout that cannot be split safely, as from `sqlite3 -column`, `-line` or `-html`. */
const NAMES_TIE_COLUMN = /transaction[-_ ]?id|descriptor/i;
const USE_CSV = 'Print CSV, as sqlite3 -header -csv and psql --csv do.';

/** Reads what `--results` printed. No output at all is no rows, as from `sqlite3` on an empty table. */
export function parseResults(bytes: Buffer, known: Known = {}): StoredRow[] {
  const text = decodeText(bytes);
  if (typeof text !== 'string') throw new InputError(`the output ${text.problem}. Have the line print UTF-8.`);
  if (isEmptyAggregate(text) || /^(null)?$/.test(text.trim())) return [];
  // Decoration is blanked, not removed, so that an error names the right line.
  const lines = text.split(/\r\n?|\n/, MAX_ROWS + 1).map((line) => (DECORATION.test(line) ? '' : line));
  if (lines.length > MAX_ROWS) throw new InputError(`the output has over ${MAX_ROWS} lines. Select fewer rows.`);

  const head = lines.slice(0, MAX_LINES_BEFORE);
  for (const [start, line] of head.entries()) {
    if (EXPANDED.test(line)) throw new InputError(`the output has a line for each column, not each row. ${USE_CSV}`);
    if (JSON_START.test(line)) return fromJson(lines, start, rowReader(known));
    const delimiter = delimiterOf(line, isTieColumn);
    if (delimiter) return fromTable(lines, start, delimiter, rowReader(known));
  }
  if (head.some((line) => NAMES_TIE_COLUMN.test(line))) {
    throw new InputError(
      `no header has transactionId or descriptor as a column of its own, between commas, semicolons, tabs or |. ${USE_CSV}`,
    );
  }
  throw new InputError(
    'the output is not JSON, and no line is a header with transactionId or descriptor. sqlite3 needs -header, and a column of another name needs AS.',
  );
}

/** `json_agg` of no rows is NULL, so `psql` prints the column's name and an empty row. */
function isEmptyAggregate(text: string): boolean {
  const lines = text.length < 1000 ? text.split(/[\r\n]+/).map((line) => line.replace(/[|│]/g, '').trim()) : [];
  const [name = '', value = '', ...others] = lines.filter((line) => line !== '' && !DECORATION.test(line));
  const isAggregate =
    /^jsonb?_agg$/.test(name) || (/^[\w?]+$/.test(name) && !isTieColumn(name) && lines.includes('(1 row)'));
  return isAggregate && others.length === 0 && /^(\(?null\)?|"")?$/i.test(value);
}

function fromTable(lines: string[], start: number, delimiter: string, rowOf: RowReader): StoredRow[] {
  // Between tabs or bars, databases print a cell as it is. A program that quotes all its cells quotes the header's too.
  const hasQuotes = ',;'.includes(delimiter) || (lines[start] as string).includes('"');
  let columns: [keyof StoredRow, number][] | undefined;
  const rows: StoredRow[] = [];
  try {
    readTable(lines, { start, delimiter, hasQuotes, isTrimmed: false }, (cells) => {
      if (columns) rows.push(rowOf(columns.map(([column, index]) => [column, cells[index]])));
      else columns = columnsAmong(cells);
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
  for (const object of objects) for (const name of Object.keys(object)) names.add(name);
  if (objects.length > 0 && ![...names].some(isTieColumn)) {
    throw new InputError('no row has a transactionId or a descriptor.');
  }
  // JSON often leaves out an empty member, so a column that any row has is one that all have.
  const header = [...names];
  const columns = columnsAmong(header).map(([column, index]) => [column, header[index] as string] as const);
  return objects.map((object) => rowOf(columns.map(([column, name]) => [column, object[name]])));
}

/** One document, or one on each line. */
function jsonValues(lines: string[], start: number): Json[] {
  const isOnePerLine = /[}\]]\s*$/.test(lines[start]?.slice(-100) ?? '');
  // psql marks each line break within a value by a +, with which no line of JSON ends.
  const json = lines.slice(start).map((line) => (line.endsWith('+') ? line.slice(0, -1) : line));
  const documents = isOnePerLine ? json : [json.join('\n')];
  return documents.flatMap((document, index) => {
    try {
      return document.trim() === '' ? [] : [parseJson(document)];
    } catch (error) {
      throw new InputError(`the JSON that begins on line ${start + index + 1} cannot be read: ${causeOf(error)}.`);
    }
  });
}

function causeOf(error: unknown): string {
  return printable(messageOf(error).slice(0, 200));
}
