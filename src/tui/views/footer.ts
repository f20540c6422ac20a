import { activeBindings, labelOf } from '../keys.ts';
import { style } from '../style.ts';
import { cut, visible, visibleEnds, widthOf } from '../text.ts';
import { focusOf, type Ui } from '../ui.ts';

/** Always this many lines, so that the screen does not jump between views. */
const KEY_LINES = 2;

/** The line under the view: what the last key did, and where in the view the user is. */
export function divider({ notice, filter }: Ui, position: string | undefined, width: number): string {
  const where = [filter && `/${cut(visible(filter), 20)}`, position].filter(Boolean).join(' · ');
  const paint = notice?.isError ? style.bad : style.strong;
  const message = notice ? ` ${paint(cut(visibleEnds(notice.text), width - 4))} ` : '';
  const right = where && widthOf(message + where) + 5 <= width ? ` ${where} ` : '';
  const rest = '─'.repeat(Math.max(0, width - 2 - widthOf(message + right)));
  return style.quiet('─') + message + style.quiet(rest) + right + style.quiet('─');
}

export function keyLines(ui: Ui, width: number): string[] {
  const hints = activeBindings(ui).flatMap((binding) => {
    const word = typeof binding.hint === 'object' ? binding.hint[focusOf(ui)] : binding.hint;
    return word ? { text: `${style.key(labelOf(binding))} ${word}`, isOptional: binding.isHintOptional } : [];
  });
  for (const optional of hints.filter(({ isOptional }) => isOptional).reverse()) {
    if (inLines(hints, width).length > KEY_LINES) hints.splice(hints.indexOf(optional), 1);
  }
  const lines = inLines(hints, width);
  return lines.length < KEY_LINES ? [...lines, ''] : lines;
}

function inLines(hints: { text: string }[], width: number): string[] {
  const lines = [''];
  for (const { text } of hints) {
    const line = lines.pop() as string;
    if (widthOf(`${line}  ${text}`) > width) lines.push(line, text);
    else lines.push(line ? `${line}  ${text}` : text);
  }
  return lines;
}
