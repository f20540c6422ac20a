import { type Paint, style } from './style.ts';
import { cut, pad, visibleEnds, widthOf } from './text.ts';

export interface Column<Row> {
  heading: string;
  /** For when the heading does not fit. */
  shortHeading?: string;
  text(row: Row): string;
  paint?(row: Row): Paint;
  /** A width to keep even if the cells are narrower, so that columns do not shift as rows change. */
  reserve?: number;
  /** How narrow it may become before another column has to give way. By default it is kept whole. */
  min?: number;
  cutAt?: 'middle';
  /** Left out when room is short, the rightmost first. */
  isOptional?: boolean;
  /** Left out of a table that is narrower than this. */
  shownFrom?: number;
}

interface Measured<Row> {
  column: Column<Row>;
  cells: string[];
  /** The width at which no cell is cut. */
  content: number;
  width: number;
}

const MARKER_WIDTH = 2;
/** Columns are two spaces apart, or one if two would cut a cell shorter than this. */
const LEGIBLE_WIDTH = 12;
const NARROWEST = 7;

export function identifierColumn<Row>(heading: string, read: (row: Row) => string | null, min = 7): Column<Row> {
  return { heading, text: (row) => read(row) ?? '-', min, cutAt: 'middle' };
}

/** The headings, then a line for each row. */
export function table<Row>(columns: Column<Row>[], rows: Row[], width: number, selected?: Row): string[] {
  const { kept, gap } = layOut(
    columns.filter(({ shownFrom = 0 }) => width >= shownFrom).map((column) => measure(column, rows)),
    width - MARKER_WIDTH,
  );
  const headings = kept.map(({ column: { heading, shortHeading = heading }, width }) =>
    pad(cut(heading.length <= width ? heading : shortHeading, width), width),
  );
  const lines = rows.map((row, index) => {
    const cells = kept.map(({ column, cells, width }) => {
      const text = cut(cells[index] ?? '', width, column.cutAt);
      return (column.paint?.(row) ?? style.plain)(text) + ' '.repeat(Math.max(0, width - widthOf(text)));
    });
    return marked(cells.join(gap).trimEnd(), row === selected);
  });
  return [style.strong(marked(headings.join(gap).trimEnd(), false)), ...lines];
}

export function marked(line: string, isSelected: boolean): string {
  return isSelected ? `${style.selected(style.key('›'))} ${style.strong(line)}` : `  ${line}`;
}

/** The first row to show, so that the selected one is in the middle where it can be. */
export function firstShown(selected: number, total: number, height: number): number {
  return Math.max(0, Math.min(selected - Math.floor(height / 2), total - height));
}

/** The items that fit in that height, around the selected one. */
export function around<Item>(items: Item[], selected: number, height: number): Item[] {
  const first = firstShown(selected, items.length, height);
  return items.slice(first, first + height);
}

/** The nearest valid index in a list of that length, or 0 if the list is empty. */
export function clampIndex(index: number, length: number): number {
  return Math.max(0, Math.min(index, length - 1));
}

export function moveIndex(index: number, rows: number, length: number): number {
  return clampIndex(clampIndex(index, length) + rows, length);
}

export function positionIn(index: number, total: number): string {
  return `${(index + 1).toLocaleString('en')} of ${total.toLocaleString('en')}`;
}

function measure<Row>(column: Column<Row>, rows: Row[]): Measured<Row> {
  const { heading, shortHeading = heading, reserve = 0, min = Infinity } = column;
  const cells = rows.map((row) => visibleEnds(column.text(row)));
  const content = Math.max(reserve, shortHeading.length, ...cells.map(widthOf));
  return { column, cells, content, width: Math.min(content, min) };
}

/** Tightens the gaps, then leaves columns out, then cuts the widest. Spare room widens cells, then headings. */
function layOut<Row>(all: Measured<Row>[], room: number): { kept: Measured<Row>[]; gap: string } {
  const kept = [...all];
  const spare = (gap: number): number => room - kept.reduce((sum, { width }) => sum + width + gap, -gap);
  for (const optional of all.filter(({ column }) => column.isOptional).reverse()) {
    if (spare(1) < 0) kept.splice(kept.indexOf(optional), 1);
  }
  while (spare(1) < 0) {
    const shrinkable = kept.filter(({ column, width }) => column.min !== undefined && width > NARROWEST);
    (shrinkable.length > 0 ? shrinkable : kept).reduce((widest, next) =>
      next.width > widest.width ? next : widest,
    ).width -= 1;
  }
  const missing = kept.reduce(
    (sum, { width, content }) => sum + Math.max(0, Math.min(content, LEGIBLE_WIDTH) - width),
    0,
  );
  const gap = spare(2) >= missing ? 2 : 1;
  for (let left = spare(gap); left > 0; left -= 1) {
    const stillCut = kept.filter(({ width, content }) => width < content);
    if (stillCut.length === 0) break;
    stillCut.reduce((narrowest, next) => (next.width < narrowest.width ? next : narrowest)).width += 1;
  }
  for (const each of kept) {
    const extra = each.column.heading.length - each.width;
    if (extra > 0 && extra <= spare(gap)) each.width += extra;
  }
  return { kept, gap: ' '.repeat(gap) };
}
