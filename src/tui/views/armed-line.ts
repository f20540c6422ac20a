import { formatRule, type RuleStatus } from '../../faults/rule.ts';
import { style } from '../style.ts';
import { leftAndRight, visibleEnds } from '../text.ts';
import type { Ui } from '../ui.ts';
import { canFire, chanceOf, firesElsewhere, onlyWorkspace } from './faults.ts';

/** The rules that can still fire, in firing order, then those that only some workspaces have spent. */
export function armedLine(ui: Ui, rules: RuleStatus[], width: number): string {
  const listed = (some: RuleStatus[]): string => runsOf(some).slice(0, 2 * width);
  const armed = listed(rules.filter(canFire));
  const unspent = rules.filter((rule) => firesElsewhere(ui, rule)).map(asNew);
  const only = onlyWorkspace(ui);
  const parts = armed ? [style.fault(style.strong(armed))] : [];
  if (unspent.length > 0) {
    if (!armed && only) parts.push(`nothing in ${only}`);
    parts.push(`${only ? 'in other workspaces' : 'where not yet spent'}: ${listed(unspent)}`);
  }
  return leftAndRight(`armed: ${parts.join('; ') || 'nothing'}`, alerts(ui, rules), width);
}

function alerts({ server }: Ui, rules: RuleStatus[]): string {
  const held = rules.reduce((sum, { parked }) => sum + parked, 0);
  const texts = [
    ...(server.simulation.workspaces.portRules.isPortClosed ? ['port closed'] : []),
    ...(held > 0 ? [`${held} held: Space releases`] : []),
  ];
  return texts.length > 0 ? style.notable(` ${texts.join(' · ')} `) : '';
}

function asNew(rule: RuleStatus): RuleStatus {
  return { ...rule, left: typeof rule.times === 'number' ? rule.times : null };
}

/** Neighbours that are alike are added up. */
function runsOf(rules: RuleStatus[]): string {
  const runs: { name: string; left: number | null }[] = [];
  for (const rule of rules) {
    const last = runs.at(-1);
    const name = nameOf(rule);
    if (last?.name === name && last.left !== null && rule.left !== null) last.left += rule.left;
    else runs.push({ name, left: rule.left });
  }
  return runs.map(({ name, left }) => visibleEnds(left === null ? name : `${name} ×${left}`)).join(', ');
}

function nameOf(rule: RuleStatus): string {
  const { times, left, limit, probability } = rule;
  return [
    formatRule({ ...rule, times: 1, probability: undefined, for: undefined, limit: undefined }),
    limit && `over ${limit}`,
    (times === 'always' || probability !== undefined) && chanceOf(rule),
    rule.for && `for ${rule.for}`,
    left === null && typeof times === 'number' && `×${times}`,
  ]
    .filter(Boolean)
    .join(' ');
}
