import { faultNamed } from '../../simulator/faults/list.ts';
import { formatRule, pointOf, type RuleStatus } from '../../simulator/faults/rule.ts';
import { filtered, nothingMatches } from '../filter.ts';
import { style } from '../style.ts';
import { around, type Column, clampIndex, identifierColumn, moveIndex, positionIn, table } from '../table.ts';
import { visible, wrap } from '../text.ts';
import type { Ui, View } from '../ui.ts';
import { workspaceLabel } from './header.ts';

const columnsFor = (ui: Ui): Column<RuleStatus>[] => [
  {
    heading: 'rule',
    text: formatRule,
    paint: (rule) => (canFire(rule) ? style.fault : style.quiet),
    reserve: 20,
    min: 20,
  },
  { heading: 'point', text: pointOf, reserve: 10 },
  identifierColumn('workspace', ({ workspace }) => workspaceLabel(workspace), 9),
  { heading: 'fired', text: ({ fired }) => String(fired) },
  {
    heading: 'state',
    text: (rule) => stateOf(ui, rule),
    paint: ({ parked }) => (parked > 0 ? style.pending : style.plain),
  },
];
const DETAIL_HEIGHT = 3;

export const faultsView: View = {
  draw(ui, { width, height }) {
    const rules = listRules(ui);
    const selected = clampIndex(ui.cursor.Faults, rules.length);
    const rule = rules[selected];
    if (!rule && ui.filter) return { lines: nothingMatches(ui.filter) };
    if (!rule)
      return { lines: ['', `  No rules. ${style.key('f')} lists the faults, and ${style.key('l')} the scenarios.`] };
    const list = table(columnsFor(ui), around(rules, selected, height - 1 - DETAIL_HEIGHT), width, rule);
    const detail = `${style.strong(visible(formatRule(rule)))}  ${faultNamed(rule.fault).summary}`;
    return { lines: [...list, '', ...wrap(detail, width)], position: positionIn(selected, rules.length) };
  },

  move(ui, rows) {
    ui.cursor.Faults = moveIndex(ui.cursor.Faults, rows, listRules(ui).length);
  },
};

export function listRules(ui: Ui): RuleStatus[] {
  const columns = columnsFor(ui);
  const liveFirst = ui.controls.rules().toSorted((one, other) => Number(canFire(other)) - Number(canFire(one)));
  return filtered(liveFirst, ui.filter, (rule) => columns.map(({ text }) => text(rule)));
}

/** Each workspace counts a `*` rule for itself, so one that is spent still fires in the others. */
export function firesElsewhere({ controls, server }: Ui, rule: RuleStatus): boolean {
  const { workspaces } = server.simulation;
  if (canFire(rule) || workspaces.select(controls.workspace).length <= 1) return false;
  return workspaces.sharedRules.some(({ id, sharedTally }) => id === rule.id && !sharedTally);
}

export function canFire({ left }: RuleStatus): boolean {
  return left !== 0;
}

export function chanceOf({ probability }: RuleStatus): string {
  return probability === undefined ? 'always' : `${Number((100 * probability).toPrecision(3))}%`;
}

function stateOf(ui: Ui, rule: RuleStatus): string {
  const { parked, left, times } = rule;
  if (parked > 0) return `holding ${parked}`;
  if (firesElsewhere(ui, rule)) return 'spent in some';
  if (left === null && times === undefined) return rule.for ? `for ${rule.for}` : `over ${rule.limit}`;
  if (left === null) return times === 'always' ? chanceOf(rule) : `${times} per operation`;
  return left === 0 ? 'spent' : `${left} left`;
}
