import { style } from '../style.ts';
import { cut, visible, wrap } from '../text.ts';
import type { Ui } from '../ui.ts';

const CURSOR = '▏';
const MAX_TYPED_LENGTH = 2000;

/** Changes what has been typed in the open dialog, if there is one. */
export function editText({ dialog }: Ui, change: (text: string) => string): void {
  if (!dialog) return;
  dialog.text = change(dialog.text).slice(0, MAX_TYPED_LENGTH);
  dialog.error = undefined;
}

/** Text that is being typed, cut at the start so that its end stays visible. */
export function typedText(text: string, width: number, placeholder: string): string {
  if (text === '') return style.key(CURSOR) + style.quiet(cut(placeholder, width - 1));
  return cut(visible(text.slice(-2 * width)), width - 1, 'start') + style.key(CURSOR);
}

export function errorLines(error: string | undefined, width: number): string[] {
  const lines = error ? wrap(`error: ${visible(error)}`, width) : [];
  return lines.slice(0, 3).map(style.bad);
}
