import { CsvError, parse } from 'csv-parse/sync';
import { findName, unknownName } from '../../input/names.ts';
import { fileError } from '../file-errors.ts';
import type { ListItem } from './list-item.ts';

/** Hands over each row below the header, as a mapping. An empty cell is a field left out. */
export function readCsvItems(file: string, text: string, names: string[], onItem: (item: ListItem) => void): void {
  let columns: (string | undefined)[] | undefined;
  let lastLine = 0;

  function onRow(row: string[], { lines: line }: { lines: number }): null {
    const cells = row.map((cell) => cell.trim());
    lastLine = line;
    if (cells.every((cell) => cell === '')) return null;
    if (columns) onItem({ value: mappingOf(cells, columns, line), lineOf: () => line });
    else columns = headerOf(cells, line);
    return null;
  }

  function headerOf(cells: string[], line: number): (string | undefined)[] {
    const found = cells.map((cell) => findName(cell, names));
    const refuse = (message: string): never => {
      throw fileError(file, [{ line, message }]);
    };
    if (!found.some(Boolean)) refuse(`the first row must name the columns, as in ${names.slice(0, 3)}.`);
    for (const [index, cell] of cells.entries()) {
      if (cell !== '' && !found[index]) refuse(unknownName('column', cell, names));
      if (cell !== '' && found.indexOf(found[index]) < index) refuse(`"${found[index]}" is given twice. Keep one.`);
    }
    return found;
  }

  function mappingOf(cells: string[], header: (string | undefined)[], line: number): object {
    if (cells.some((cell, index) => cell !== '' && !header[index])) {
      const message = 'this row has a value in a column with no name. Put quotes around a value that has a comma.';
      throw fileError(file, [{ line, message }]);
    }
    return Object.fromEntries(cells.flatMap((cell, index) => (cell === '' ? [] : [[header[index], cell]])));
  }

  // None of our names has one of these, so the first in the file is the header's.
  const delimiter = /[,;\t|]/.exec(text)?.[0];
  try {
    parse(text, { delimiter, trim: true, relax_column_count: true, on_record: onRow });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const message =
      'a quote is out of place or never closed. Put quotes around the whole value, and double those inside.';
    throw fileError(file, [{ line: lastLine + 1, message }]);
  }
}
