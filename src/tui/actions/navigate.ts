import { CREATE_PATH } from '../../contract/call.ts';
import { InputError } from '../../input/input-error.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { operationOf } from '../../judge/operations.ts';
import { selectedEntry } from '../entries.ts';
import { clampIndex } from '../table.ts';
import { isAttempt, TABS, type Tab, type Ui, type View } from '../ui.ts';

/** About what the header, the footer and a list's headings take. */
const ROWS_AROUND_A_LIST = 9;

export function move(ui: Ui, view: View, count: number, unit: 'row' | 'page'): void {
  const rows = unit === 'row' ? count : count * Math.max(1, ui.terminal.rows - ROWS_AROUND_A_LIST);
  if (ui.dialog) ui.dialog.move(rows);
  else if (unit === 'page' && view.scrollPages) view.scrollPages(ui, count);
  else view.move(ui, rows);
}

export function showTab(ui: Ui, tab: Tab): void {
  ui.tab = tab;
  ui.page = null;
  ui.scroll = 0;
}

export function follow(ui: Ui): void {
  showTab(ui, 'Attempts');
  ui.paused = null;
}

export function switchTab(ui: Ui, step: number): void {
  showTab(ui, TABS.at((TABS.indexOf(ui.tab) + step) % TABS.length) as Tab);
}

/** The key that shows a page also hides it. */
export function showPage(ui: Ui, page: Ui['page']): void {
  ui.page = ui.page === page ? null : page;
  ui.scroll = 0;
}

/** Shows the operation of the selected attempt, or of the last attempt in the selected finding. */
export function open(ui: Ui): void {
  const entry = ui.tab === 'Findings' ? lastAttemptOfFinding(ui) : selectedEntry(ui);
  if (!entry) return;
  if (!isAttempt(entry)) throw new InputError(`That was no attempt. Create is POST ${CREATE_PATH}`);
  ui.operation = { attempts: operationOf(entry, ui.controls.journal().attempts), selected: entry };
  showPage(ui, 'operation');
}

function lastAttemptOfFinding({ findings, cursor, controls }: Ui): Attempt | undefined {
  const wanted = findings[clampIndex(cursor.Findings, findings.length)]?.requestIds.at(-1);
  const attempt = controls.journal().attempts.find(({ requestId }) => requestId === wanted);
  if (wanted && !attempt) throw new InputError('The journal has dropped those attempts');
  return attempt;
}

/** Goes back one level: closes the dialog or page, leaves the tab, clears the filter, or resumes following. */
export function back(ui: Ui): void {
  if (ui.dialog) {
    if (ui.dialog.kind === 'filter') ui.filter = '';
    ui.dialog = null;
  } else if (ui.page) showTab(ui, ui.tab);
  else if (ui.tab !== 'Attempts') ui.tab = 'Attempts';
  else if (ui.filter) ui.filter = '';
  else ui.paused = null;
}
