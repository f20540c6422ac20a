import { faultNamed } from '../../faults/list.ts';
import { formatRule, pointOf, type RuleStatus } from '../../faults/rule.ts';
import { style } from '../style.ts';
import { type Column, clampIndex, firstShown, moveIndex, positionIn, table } from '../table.ts';
import { visible, wrap } from '../text.ts';
import type { View } from '../ui.ts';
import { workspaceLabel } from './header.ts';

const COLUMNS: Column<RuleStatus>[] = [
  {
    heading: 'rule',
    text: formatRule,
    paint: (rule) => (canFire(rule) ? style.fault : style.quiet),
    reserve: 20,
    min: 20,
  },
  { heading: 'point', text: pointOf, reserve: 10 },
  { heading: 'workspace', text: ({ workspace }) => workspaceLabel(workspace), min: 9, cutAt: 'middle' },
  { heading: 'fired', text: ({ fired }) => String(fired) },
  { heading: 'state', text: stateOf, paint: ({ parked }) => (parked > 0 ? style.pending : style.plain) },
];
const DETAIL_HEIGHT = 3;

export const faultsView: View = {
  draw({ controls, cursor }, { width, height }) {
    const rules = controls.rules();
    const selected = clampIndex(cursor.Faults, rules.length);
    const rule = rules[selected];
    if (!rule)
      return { lines: ['', `  No rules. ${style.key('f')} lists the faults, and ${style.key('l')} the scenarios.`] };
    const room = height - 1 - DETAIL_HEIGHT;
    const first = firstShown(selected, rules.length, room);
    const detail = `${style.strong(visible(formatRule(rule)))}  ${faultNamed(rule.fault).summary}`;
    return {
      lines: [...table(COLUMNS, rules.slice(first, first + room), width, selected - first), '', ...wrap(detail, width)],
      position: positionIn(selected, rules.length),
    };
  },

  move({ controls, cursor }, rows) {
    cursor.Faults = moveIndex(cursor.Faults, rows, controls.rules().length);
  },
};

export function canFire({ left }: RuleStatus): boolean {
  return left !== 0;
}

export function chanceOf({ probability }: RuleStatus): string {
  return probability === undefined ? 'always' : `${Number((100 * probability).toPrecision(3))}%`;
}

function stateOf(rule: RuleStatus): string {
  const { parked, left, times } = rule;
  if (parked > 0) return `holding ${parked}`;
  if (left === null && times === undefined) return rule.for ? `for ${rule.for}` : `over ${rule.limit}`;
  if (left === null) return times === 'always' ? chanceOf(rule) : `${times} per operation`;
  return left === 0 ? 'spent' : `${left} left`;
}
