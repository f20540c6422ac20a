import { TABS, type Tab, type Ui } from '../ui.ts';
import { currentView } from '../views/current-view.ts';

/** About what the header, the footer and a list's headings take. */
const ROWS_AROUND_A_LIST = 9;

export function move(ui: Ui, count: number, unit: 'row' | 'page'): void {
  const rows = unit === 'row' ? count : count * Math.max(1, ui.terminal.rows - ROWS_AROUND_A_LIST);
  if (ui.dialog) ui.dialog.move(rows);
  else currentView(ui).move(ui, rows);
}

export function showTab(ui: Ui, tab: Tab): void {
  ui.tab = tab;
  ui.page = null;
}

export function turnTab(ui: Ui, step: number): void {
  showTab(ui, TABS.at((TABS.indexOf(ui.tab) + step) % TABS.length) as Tab);
}

/** The key that shows a page also hides it. */
export function showPage(ui: Ui, page: Ui['page']): void {
  ui.page = ui.page === page ? null : page;
  ui.scroll = 0;
}

export function open(_ui: Ui): void {}

/** Undoes one thing at a time, on the way to the live attempts. */
export function back(ui: Ui): void {
  if (ui.dialog) {
    if (ui.dialog.kind === 'filter') ui.filter = '';
    ui.dialog = null;
  } else if (ui.page) ui.page = null;
  else if (ui.tab !== 'Attempts') ui.tab = 'Attempts';
  else if (ui.filter) ui.filter = '';
  else ui.paused = null;
}
