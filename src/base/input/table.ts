// Tables as spreadsheets save them and databases print them, for `--merchants` and `--results` alike.
import { CsvError, parse } from 'csv-parse/sync';

const DELIMITERS = [',', ';', '\t', '|', '│'];
/** A title, a banner or Excel's `sep=;` may come before the header, but not a whole log. */
export const MAX_LINES_BEFORE = 50;

/** A table that cannot be read, from this line on. */
export class TableError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** The one that splits a header into the most columns. Undefined if no column of this line is one that we look for. */
export function delimiterOf(line: string, isKnownColumn: (name: string) => boolean): string | undefined {
  const splits = DELIMITERS.map((delimiter) => ({ delimiter, names: line.split(delimiter, 1000) }));
  const headers = splits.filter(({ names }) => names.some((name) => isKnownColumn(name.trim().replace(/^"|"$/g, ''))));
  return headers.sort((one, other) => other.names.length - one.names.length)[0]?.delimiter;
}

export interface Layout {
  /** The header's place among the lines. */
  start: number;
  delimiter: string;
  /** Whether a cell that begins with a quote is quoted. Elsewhere in a cell, as in `12" Subs`, a quote is always text. */
  hasQuotes: boolean;
  /** Whether the spaces around a cell are padding. */
  isTrimmed: boolean;
}

/** Hands over the header, and then each row that is not blank, with the line on which it ends. */
export function readTable(lines: string[], layout: Layout, onRow: (cells: string[], line: number) => void): void {
  const { start, delimiter, hasQuotes, isTrimmed } = layout;
  let [width, lastLine] = [0, start];
  function onRecord(record: string[], { lines: line }: { lines: number }): null {
    const cells = isTrimmed ? record.map((cell) => cell.trim()) : record;
    const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    lastLine = line;
    width ||= cells.length;
    if (filled > width) throw new TableError('this row has a value in a column with no name.', line);
    if (filled > 0) onRow(cells, line);
    return null;
  }
  const lenient = { relax_quotes: true, relax_column_count: true, skip_empty_lines: true };
  try {
    const text = '\n'.repeat(start) + lines.slice(start).join('\n');
    parse(text, {
      ...lenient,
      delimiter,
      quote: hasQuotes,
      trim: isTrimmed,
      record_delimiter: '\n',
      on_record: onRecord,
    });
  } catch (error) {
    throw error instanceof CsvError ? new TableError('a quote is out of place or never closed.', lastLine + 1) : error;
  }
}
