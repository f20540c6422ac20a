import { formatRule, type RuleStatus } from '../../simulator/faults/rule.ts';
import { selectedHeld } from '../actions/arm.ts';
import { style } from '../style.ts';
import { leftAndRight, visibleEnds } from '../text.ts';
import type { Ui } from '../ui.ts';
import { canFire, chanceOf, firesElsewhere } from './faults.ts';

/** The rules that can still fire, in firing order, then those that only some workspaces have spent. */
export function armedLine(ui: Ui, rules: RuleStatus[], width: number): string {
  const listed = (some: RuleStatus[]): string => runsOf(some).slice(0, 2 * width);
  const armed = listed(rules.filter(canFire));
  const unspent = rules.filter((rule) => firesElsewhere(ui, rule)).map(asNew);
  const parts = [
    armed && style.fault(style.strong(armed)),
    unspent.length > 0 && `where not yet spent: ${listed(unspent)}`,
  ];
  return leftAndRight(`armed: ${parts.filter(Boolean).join('; ') || 'nothing'}`, alerts(ui, rules), width);
}

function alerts(ui: Ui, rules: RuleStatus[]): string {
  const held = rules.reduce((sum, { parked }) => sum + parked, 0);
  const chosen = selectedHeld(ui);
  const end = chosen && ui.server.simulation.inFlight(chosen)?.chosenEnd?.armed.entry.rule.fault;
  const advice = !chosen ? 'Space releases' : end ? `Space gives it ${end}` : 'Space releases, or pick a fault first';
  const texts = [
    ...(ui.server.simulation.workspaces.portRules.isPortClosed ? ['port closed'] : []),
    ...(held > 0 ? [`${held} held: ${advice}`] : []),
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
