import { type Page, pageOf } from '../../noryo/store/records.ts';
import { filtered, nothingMatches } from '../filter.ts';
import { style } from '../style.ts';
import { clampIndex, firstShown, moveIndex, positionIn, table } from '../table.ts';
import { focusOf, type Ui, type View } from '../ui.ts';
import { STORE_LISTS, type StoreList, type StoreRow } from './store-lists.ts';

/** The filter reads rows for each frame, so it searches only this many, the newest. */
const MAX_SEARCHED = 10_000;

export const storeView: View = {
  draw(ui, { width, height }) {
    const shown = shownList(ui);
    const totals = STORE_LISTS.map((each) => each.total(ui.controls));
    const names = STORE_LISTS.map((each, index) => {
      const label = `${each.name} ${totals[index]?.toLocaleString('en')}`;
      return each === shown ? style.current(label) : ` ${label} `;
    });
    const isPartial = ui.filter !== '' && (totals[ui.storeList] ?? 0) > MAX_SEARCHED;
    const note = isPartial ? `The filter searches the newest ${MAX_SEARCHED.toLocaleString('en')}.` : shown.note;
    const top = [` ${names.join(' ')}`, `  ${style.quiet(note)}`];
    const { total, read } = listRows(ui);
    if (total === 0 && ui.filter) return { lines: [...top, ...nothingMatches(ui.filter)] };
    if (total === 0) return { lines: [...top, '', `  No ${shown.name} yet.`] };
    const selected = clampIndex(ui.cursor.Store, total);
    const limit = height - top.length - 1;
    const offset = firstShown(selected, total, limit);
    const rows = read({ limit, offset });
    const lines = table(shown.columns, rows, width, rows[selected - offset]);
    return { lines: [...top, ...lines], position: positionIn(selected, total) };
  },

  move(ui, rows) {
    const { total } = listRows(ui);
    const index = moveIndex(ui.cursor.Store, rows, total);
    ui.cursor.Store = rows > 0 && index === total - 1 ? Infinity : index;
  },

  moveSideways(ui, step) {
    ui.storeList = (ui.storeList + step + STORE_LISTS.length) % STORE_LISTS.length;
    ui.cursor.Store = Infinity;
  },

  selectedRequestIds(ui) {
    const { total, read } = listRows(ui);
    const [row] = read({ offset: clampIndex(ui.cursor.Store, total), limit: 1 });
    return row && 'requestId' in row ? [row.requestId] : [];
  },
};

export function isShowingCharges(ui: Ui): boolean {
  return focusOf(ui) === 'Store' && shownList(ui).name === 'charges';
}

function shownList(ui: Ui): StoreList {
  return STORE_LISTS[ui.storeList] as StoreList;
}

/** The rows that pass the filter. */
function listRows(ui: Ui): { total: number; read(page: Page): StoreRow[] } {
  const list = shownList(ui);
  const total = list.total(ui.controls);
  if (ui.filter === '') return { total, read: (page) => list.read(ui.controls, page) };
  const newest = list.read(ui.controls, { limit: MAX_SEARCHED, offset: Math.max(0, total - MAX_SEARCHED) });
  const found = filtered(newest, ui.filter, (row) => list.columns.map(({ text }) => text(row)));
  return { total: found.length, read: (page) => pageOf(found, page) };
}
