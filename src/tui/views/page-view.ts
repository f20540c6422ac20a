import { clampIndex } from '../table.ts';
import type { Size, Ui, View } from '../ui.ts';

/** A view of some text, which scrolls if it is too long. */
export function pageView(linesOf: (ui: Ui, size: Size) => string[]): View {
  return { draw: (ui, size) => scrolled(ui, linesOf(ui, size), size.height), move: scroll };
}

/** Each step is less than the height of any page, so that no line is skipped. */
export function scrollPages(ui: Ui, pages: number): void {
  scroll(ui, pages * Math.max(1, Math.floor(ui.terminal.rows / 2) - 5));
}

function scroll(ui: Ui, rows: number): void {
  ui.scroll = clampIndex(ui.scroll + rows, Number.MAX_SAFE_INTEGER);
}

/** The lines in view. It also clamps `ui.scroll`, since only here is the text's length known. */
export function scrolled(ui: Ui, lines: string[], height: number): ReturnType<View['draw']> {
  ui.scroll = clampIndex(ui.scroll, lines.length - height + 1);
  const below = lines.length - height - ui.scroll;
  const position = below > 0 ? `PgDn: ${below} more` : ui.scroll > 0 ? `PgUp: ${ui.scroll} more` : undefined;
  return { lines: lines.slice(ui.scroll, ui.scroll + height), position };
}
