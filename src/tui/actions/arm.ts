import { counted } from '../../common/phrases.ts';
import type { FaultName } from '../../faults/list.ts';
import { parseRule } from '../../faults/parse-rule.ts';
import { formatRule, type Rule } from '../../faults/rule.ts';
import { clampIndex } from '../table.ts';
import type { Ui } from '../ui.ts';
import { listRules } from '../views/faults.ts';

export function arm(ui: Ui, rule: Rule): void {
  ui.controls.arm(rule);
  ui.notice = { text: `Armed ${formatRule(rule)}` };
}

/** For the next call in view, whoever sends it. */
export function armOnce(ui: Ui, fault: FaultName): void {
  const { workspaces, events } = ui.server.simulation;
  workspaces.arm(ui.controls.workspace, [parseRule(fault)], { isCountedOnce: true });
  ui.notice = { text: `Armed ${fault}` };
  events.emit('change');
}

export function toggleAlways(ui: Ui, fault: FaultName): void {
  const armed = ui.controls
    .rules()
    .filter((rule) => rule.fault === fault && rule.times === 'always' && rule.probability === undefined && !rule.match);
  if (armed.length === 0) arm(ui, parseRule(`${fault}:times=always`));
  for (const { id } of armed) disarm(ui, id);
}

export function disarmSelected(ui: Ui): void {
  const rules = listRules(ui);
  const rule = rules[clampIndex(ui.cursor.Faults, rules.length)];
  if (rule) disarm(ui, rule.id);
}

export function disarmAll(ui: Ui): void {
  ui.notice = { text: ui.controls.disarmAll().length > 0 ? 'Disarmed every rule' : 'Nothing was armed' };
}

export function release(ui: Ui): void {
  const count = ui.controls.release();
  ui.notice = {
    text: count > 0 ? `Released ${counted(count, 'attempt')}` : 'Nothing is held. h holds the next attempt',
  };
}

function disarm(ui: Ui, id: string): void {
  ui.notice = { text: `Disarmed ${formatRule(ui.controls.disarm(id))}` };
}
