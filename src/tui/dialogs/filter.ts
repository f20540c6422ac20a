import { showTab } from '../actions/navigate.ts';
import { style } from '../style.ts';
import { resetCursors, type Ui } from '../ui.ts';
import { typedText } from './typed-text.ts';

export function openFilter(ui: Ui): void {
  showTab(ui, ui.tab);
  ui.paused = null;
  ui.filter = '';
  ui.dialog = {
    kind: 'filter',
    // Typing edits the filter itself, so the list narrows with each key.
    get text() {
      return ui.filter;
    },
    set text(text) {
      ui.filter = text;
      resetCursors(ui);
    },
    draw: ({ width }) => [
      `${style.strong('Filter')}  ${typedText(ui.filter, width - 8, 'words that must all appear, such as: uber 5xx !replayed "tx-7"')}`,
    ],
    accept() {
      ui.dialog = null;
    },
  };
}
