import { nothingMatches } from '../filter.ts';
import { style } from '../style.ts';
import { clampIndex, firstShown, moveIndex, positionIn } from '../table.ts';
import { focusOf, type Ui, type View } from '../ui.ts';

import { MAX_SEARCHED, STORE_LISTS, type StoreList } from './store-lists.ts';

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
    const { count: total, lines } = shown.rows(ui);
    if (total === 0 && ui.filter) return { lines: [...top, ...nothingMatches(ui.filter)] };
    if (total === 0) return { lines: [...top, '', `  No ${shown.name} yet.`] };
    const selected = clampIndex(ui.cursor.Store, total);
    const limit = height - top.length - 1;
    const offset = firstShown(selected, total, limit);
    return {
      lines: [...top, ...lines({ limit, offset }, width, selected - offset)],
      position: positionIn(selected, total),
    };
  },

  move(ui, rows) {
    const total = shownList(ui).rows(ui).count;
    const index = moveIndex(ui.cursor.Store, rows, total);
    ui.cursor.Store = rows > 0 && index === total - 1 ? Infinity : index;
  },

  moveSideways(ui, step) {
    ui.storeList = (ui.storeList + step + STORE_LISTS.length) % STORE_LISTS.length;
    ui.cursor.Store = Infinity;
  },

  selectedRequestIds(ui) {
    const { count, requestIdAt } = shownList(ui).rows(ui);
    const requestId = requestIdAt(clampIndex(ui.cursor.Store, count));
    return requestId ? [requestId] : [];
  },
};

export function isShowingCharges(ui: Ui): boolean {
  return focusOf(ui) === 'Store' && shownList(ui).name === 'charges';
}

function shownList(ui: Ui): StoreList {
  return STORE_LISTS[ui.storeList] as StoreList;
}
