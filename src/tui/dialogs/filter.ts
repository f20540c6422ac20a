import { follow } from '../actions/navigate.ts';
import { style } from '../style.ts';
import type { Ui } from '../ui.ts';
import { typedText } from './typed-text.ts';

export function openFilter(ui: Ui): void {
  follow(ui);
  ui.filter = '';
  ui.dialog = {
    kind: 'filter',
    // Typing edits the filter itself, so the list narrows with each key.
    get text() {
      return ui.filter;
    },
    set text(text) {
      ui.filter = text;
    },
    draw: ({ width }) => [
      `${style.strong('Filter')}  ${typedText(ui.filter, width - 8, 'key, transaction, request id, descriptor, status, fault')}`,
    ],
    move() {},
    accept() {
      ui.dialog = null;
    },
  };
}
