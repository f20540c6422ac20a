import { InputError } from '../../base/input/input-error.ts';
import { CREATE_PATH } from '../../noryo/contract/call.ts';
import { selectedEntry } from '../entries.ts';
import { refreshFindings } from '../refresh-findings.ts';
import { relatedAttempts } from '../related-attempts.ts';
import { type Entry, isAttempt, resetCursors, TABS, type Tab, type Ui, type View } from '../ui.ts';

/** About what the header, the footer and a list's headings take. */
const ROWS_AROUND_A_LIST = 9;

export function move(ui: Ui, view: View, count: number, unit: 'row' | 'page'): void {
  const rows = unit === 'row' ? count : count * Math.max(1, ui.terminal.rows - ROWS_AROUND_A_LIST);
  if (ui.dialog) ui.dialog.move?.(rows);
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

/** Shows the operation of the selected attempt, finding or charge. */
export function open(ui: Ui, view: View): void {
  const selected = selectionIn(ui, view);
  if (!selected) return;
  if (!isAttempt(selected)) throw new InputError(`That was no attempt. Create is POST ${CREATE_PATH}`);
  const openedFor = view.selectedRequestIds?.(ui) ?? [selected.requestId];
  const related = relatedAttempts(openedFor, ui.controls.journal().attempts, ui.findings);
  // A paused list may still show an attempt that the journal has dropped.
  ui.operation = { attempts: related.includes(selected) ? related : [selected], selected, openedFor };
  showPage(ui, 'operation');
}

export function showCurl(ui: Ui, view: View): void {
  const selected = selectionIn(ui, view);
  ui.curlAttempt = selected && isAttempt(selected) ? selected : undefined;
  showPage(ui, 'curl');
}

function selectionIn(ui: Ui, view: View): Entry | undefined {
  if (!view.selectedRequestIds) return selectedEntry(ui);
  const [wanted] = view.selectedRequestIds(ui);
  const attempt = ui.controls.journal().attempts.find(({ requestId }) => requestId === wanted);
  if (wanted && !attempt) throw new InputError('That attempt is from an earlier run, or the journal has dropped it');
  return attempt;
}

/** Goes back one level: closes the dialog or page, clears the filter, leaves the tab, or resumes following. */
export function back(ui: Ui): void {
  if (ui.dialog) {
    if (ui.dialog.kind === 'filter') ui.filter = '';
    ui.dialog = null;
  } else if (ui.page) showTab(ui, ui.tab);
  else if (ui.filter) ui.filter = '';
  else if (ui.tab !== 'Attempts') ui.tab = 'Attempts';
  else ui.paused = null;
}

export function clearView(ui: Ui): void {
  ui.clearedCount += ui.controls.clearJournal();
  startAfresh(ui, 'Cleared the attempts and findings. The store and the bill stay');
}

export function startAfresh(ui: Ui, notice: string): void {
  Object.assign(ui, { dialog: null, filter: '', notice: { text: notice } });
  follow(ui);
  resetCursors(ui);
  refreshFindings(ui);
}
