import { printable } from '../../base/input/printable.ts';
import type { Break } from '../break.ts';
import type { MistakeName } from '../mistakes.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import type { Stored } from '../rows/stored.ts';
import { versionsOf } from '../rows/versions.ts';
import type { Finding, StoredValues } from './finding.ts';

const ABOUT_STORED_ROWS: MistakeName[] = ['result-missing', 'result-wrong', 'result-stale', 'result-duplicated'];
const COLUMNS = ['merchant', 'revision', 'id'] as const;
const MAX_ROWS = 3;
const MAX_CELL_LENGTH = 200;

/** Returns the function that gives a finding its `stored`. */
export function storedComparer(record: RowRecord): (found: Break) => Finding['stored'] {
  let byRow: Map<Row, Stored> | undefined;
  return (found) => {
    const isShown = (one: Row): boolean =>
      found.mistake !== 'result-missing' || record.lacks.get(one)?.isMissing === true;
    const row = ABOUT_STORED_ROWS.includes(found.mistake) && found.rows?.find(isShown);
    if (!row) return null;
    byRow ??= new Map(record.stored.flatMap((stored) => stored.rows.map((one) => [one, stored] as const)));
    const { empty, entries } = byRow.get(row) as Stored;
    const shown =
      found.mistake === 'result-wrong' ? [found.wrong.entry] : found.mistake === 'result-missing' ? empty : entries;
    const results = versionsOf(row.attempts).filter(({ isResult }) => isResult);
    const newest = results.toSorted((one, other) => one.revision - other.revision).at(-1);
    return {
      rows: shown.slice(0, MAX_ROWS).map(({ id, merchant, revision }) => ({ id, merchant, revision })),
      given: newest ? { id: newest.id, merchant: newest.merchant, revision: String(newest.revision) } : null,
    };
  };
}

/** As cells, headings first. Empty for a finding about anything else. */
export function storedTable({ stored }: Finding): string[][] {
  if (!stored) return [];
  const columns = COLUMNS.filter(
    (column) => stored.rows.length === 0 || stored.rows.some((row) => row[column] !== undefined),
  );
  const cellsOf = (label: string, values: StoredValues | null): string[] => [
    label,
    ...columns.map((column, place) =>
      values ? printable(values[column]?.slice(0, MAX_CELL_LENGTH) ?? '-') : place === 0 ? 'nothing' : '',
    ),
  ];
  const rows = stored.rows.length > 0 ? stored.rows : [null];
  return [['', ...columns], ...rows.map((row) => cellsOf('stored', row)), cellsOf('Noryo gave', stored.given)];
}

/** The same in aligned lines. */
export function storedLines(finding: Finding): string[] {
  const table = storedTable(finding);
  const widthOf = (column: number): number => Math.max(...table.map((cells) => cells[column]?.length ?? 0));
  return table.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}
