import { counted } from '../../base/common/phrases.ts';
import type { FaultName } from '../../simulator/faults/list.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import { formatRule, pointOf, type Rule } from '../../simulator/faults/rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { selectedEntry } from '../entries.ts';
import { clampIndex } from '../table.ts';
import { isAttempt, type Ui } from '../ui.ts';
import { listRules } from '../views/faults.ts';

/** While a held attempt is selected, a fault for one call goes to that one. `isCountedOnce`: for the next call, whoever sends it. */
export function arm(ui: Ui, rule: Rule, { isCountedOnce = false } = {}): void {
  const { workspaces, events } = ui.server.simulation;
  const held = selectedHeld(ui);
  const isForOneCall = rule.times === 1 && !rule.skip && !rule.match && rule.probability === undefined;
  if (held && isForOneCall && rule.fault !== 'hold' && pointOf(rule) !== 'connection') {
    ui.controls.endHeldWith(held, rule);
    ui.notice = { text: `Space releases it into ${formatRule(rule)}` };
    return;
  }
  workspaces.arm(ui.controls.workspace, [rule], { isCountedOnce });
  ui.notice = { text: `Armed ${formatRule(rule)}` };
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
  const held = selectedHeld(ui);
  const count = held ? ui.controls.releaseAttempt(held) : ui.controls.release();
  ui.notice = {
    text: count > 0 ? `Released ${counted(count, 'attempt')}` : 'Nothing is held. h holds the next attempt',
  };
}

export function selectedHeld(ui: Ui): Attempt | undefined {
  const entry = ui.tab === 'Attempts' || ui.page === 'operation' ? selectedEntry(ui) : undefined;
  return entry && isAttempt(entry) && entry.state === 'held' ? entry : undefined;
}

function disarm(ui: Ui, id: string): void {
  ui.notice = { text: `Disarmed ${formatRule(ui.controls.disarm(id))}` };
}
