import { formatRule, type RuleStatus } from '../../faults/rule.ts';
import { activeBindings, labelOf } from '../keys.ts';
import { style } from '../style.ts';
import { cut, leftAndRight, visible, visibleEnds, widthOf } from '../text.ts';
import { focusOf, type Ui } from '../ui.ts';
import { canFire, chanceOf } from './faults.ts';

/** Below this, two lines are kept for the keys, so that the screen does not jump between views. */
const WIDTH_FOR_ONE_LINE = 150;

/** The line under the view: what the last key did, and where in the view the user is. */
export function divider({ notice, filter }: Ui, position: string | undefined, width: number): string {
  const where = [filter && `/${cut(visible(filter), 20)}`, position].filter(Boolean).join(' · ');
  const paint = notice?.isError ? style.bad : style.strong;
  const message = notice ? ` ${paint(cut(visibleEnds(notice.text), width - 4))} ` : '';
  const right = where && widthOf(message + where) + 5 <= width ? ` ${where} ` : '';
  const rest = '─'.repeat(Math.max(0, width - 2 - widthOf(message + right)));
  return style.quiet('─') + message + style.quiet(rest) + right + style.quiet('─');
}

/** The rules that can still fire, in firing order. */
export function armedLine(rules: RuleStatus[], width: number): string {
  const runs: { name: string; left: number | null }[] = [];
  for (const rule of rules.filter(canFire)) {
    const last = runs.at(-1);
    const name = nameOf(rule);
    if (last?.name === name && last.left !== null && rule.left !== null) last.left += rule.left;
    else runs.push({ name, left: rule.left });
  }
  const armed = runs.map(({ name, left }) => visibleEnds(left === null ? name : `${name} ×${left}`)).join(', ');
  const held = rules.reduce((sum, { parked }) => sum + parked, 0);
  const shown = armed ? style.fault(style.strong(armed.slice(0, 2 * width))) : 'nothing';
  return leftAndRight(`armed: ${shown}`, held > 0 ? style.notable(` ${held} held: Space releases `) : '', width);
}

function nameOf(rule: RuleStatus): string {
  const name = formatRule({ ...rule, times: 1, probability: undefined });
  if (rule.times === undefined) return rule.for ? `${name} for ${rule.for}` : `${name} over ${rule.limit}`;
  if (rule.times === 'always') return `${name} ${chanceOf(rule)}`;
  const withChance = rule.probability === undefined ? name : `${name} ${chanceOf(rule)}`;
  return rule.left === null ? `${withChance} ×${rule.times}` : withChance;
}

export function keyLines(ui: Ui, width: number): string[] {
  const hints = activeBindings(ui).flatMap((binding) => {
    const word = typeof binding.hint === 'object' ? binding.hint[focusOf(ui)] : binding.hint;
    return word ? `${style.key(labelOf(binding))} ${word}` : [];
  });
  const lines = [''];
  for (const hint of hints) {
    const line = lines.pop() as string;
    if (widthOf(`${line}  ${hint}`) > width) lines.push(line, hint);
    else lines.push(line ? `${line}  ${hint}` : hint);
  }
  return width < WIDTH_FOR_ONE_LINE && lines.length === 1 ? [...lines, ''] : lines;
}
