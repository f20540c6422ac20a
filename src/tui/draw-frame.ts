import { cut, wrap } from './text.ts';
import type { Ui } from './ui.ts';
import { armedLine } from './views/armed-line.ts';
import { currentView } from './views/current-view.ts';
import { canFire } from './views/faults.ts';
import { divider, keyLines } from './views/footer.ts';
import { header } from './views/header.ts';

/** The screen's parts, as lines that fit. */
export interface Frame {
  rows: number;
  header: string[];
  body: string[];
  dialog?: string[];
  footer: string[];
}

const MIN_COLUMNS = 72;
const MIN_ROWS = 16;
const MARGINS = 2;
const DIALOG_BORDER = { width: 4, height: 2 };

export function drawFrame(ui: Ui): Frame {
  const { columns, rows } = ui.terminal;
  const width = Math.max(1, columns - MARGINS);
  if (columns < MIN_COLUMNS || rows < MIN_ROWS) {
    const message = `The terminal is too small: ${columns}x${rows}, and the UI needs ${MIN_COLUMNS}x${MIN_ROWS}. Still serving at ${ui.server.url}. q quits.`;
    return { rows, header: [], body: wrap(message, width).slice(0, rows), footer: [] };
  }

  const rules = ui.controls.rules();
  const top = header(ui, rules.filter(canFire), width);
  const bottom = [armedLine(ui, rules, width), ...keyLines(ui, width)];
  const room = rows - top.length - bottom.length;

  // While a dialog is open, its border replaces the divider.
  const inside = { width: width - DIALOG_BORDER.width, height: room - DIALOG_BORDER.height };
  const dialog = ui.dialog?.draw(inside).slice(0, inside.height);
  const height = dialog ? inside.height - dialog.length : room - 1;
  const { lines, position } = height > 4 ? currentView(ui).draw(ui, { width, height }) : { lines: [] };
  return {
    rows,
    header: top,
    body: lines.slice(0, height).map((line) => cut(line, width)),
    dialog: dialog?.map((line) => cut(line, inside.width)),
    footer: dialog ? bottom : [divider(ui, position, width), ...bottom],
  };
}
