import { style } from '../style.ts';
import { cut, visible, wrap } from '../text.ts';

const CURSOR = '▏';

/** Text that is being typed, cut at the start so that its end stays visible. */
export function typedText(text: string, width: number, placeholder: string): string {
  if (text === '') return style.key(CURSOR) + style.quiet(cut(placeholder, width - 1));
  return cut(visible(text.slice(-2 * width)), width - 1, 'start') + style.key(CURSOR);
}

export function errorLines(error: string | undefined, width: number): string[] {
  const lines = error ? wrap(`error: ${visible(error)}`, width) : [];
  return lines.slice(0, 3).map(style.bad);
}
