import { findName, nearestName, unknownName } from '../../../base/input/names.ts';
import { delimiterOf, MAX_LINES_BEFORE, readTable, TableError } from '../../../base/input/table.ts';
import { fileError, type Located } from '../file-errors.ts';

const QUOTE_IT = 'Put quotes around a whole value that has a comma or begins with a quote, and double those inside.';

/** Hands over each row below the header, as a mapping. An empty cell is a field left out, and so is a column of the user's own. */
export function readCsvItems(file: string, text: string, names: string[], onItem: (item: Located) => void): void {
  const refuse = (message: string, line: number): never => {
    throw fileError(file, [{ line, message }]);
  };
  const lines = text.split('\n');
  const delimiters = lines
    .slice(0, MAX_LINES_BEFORE)
    .map((line) => delimiterOf(line, (cell) => findName(cell, names) !== undefined));
  const start = delimiters.findIndex(Boolean);
  const firstLine = lines.findIndex((line) => line.trim() !== '') + 1;
  if (firstLine === 0) return;
  const delimiter =
    delimiters[start] ?? refuse(`the first row must name the columns, as in ${names.slice(0, 3)}.`, firstLine);
  let header: { cells: string[]; columns: (string | undefined)[] } | undefined;

  function columnsOf(cells: string[], line: number): (string | undefined)[] {
    const found = cells.map((cell) => findName(cell, names));
    const absent = names.filter((name) => !found.includes(name));
    for (const [index, cell] of cells.entries()) {
      const name = found[index];
      if (name && found.indexOf(name) < index) refuse(`"${name}" is given twice. Keep one.`, line);
      // A misspelt column must not pass for one of notes.
      if (!name && cell !== '' && nearestName(cell, absent)) refuse(unknownName('column', cell, absent), line);
    }
    return found;
  }

  function onRow(cells: string[], line: number): void {
    if (!header) {
      header = { cells, columns: columnsOf(cells, line) };
      return;
    }
    const { cells: headings, columns } = header;
    if (cells.some((cell, index) => cell !== '' && !headings[index]))
      refuse(`this row has a value in a column with no name. ${QUOTE_IT}`, line);
    const fields = cells.flatMap((cell, index) => (cell !== '' && columns[index] ? [[columns[index], cell]] : []));
    if (fields.length > 0) onItem({ value: Object.fromEntries(fields), lineOf: () => line });
  }

  try {
    readTable(lines, { start, delimiter, hasQuotes: true, isTrimmed: true }, onRow);
  } catch (error) {
    if (error instanceof TableError) refuse(`${error.message} ${QUOTE_IT}`, error.line);
    throw error;
  }
}
