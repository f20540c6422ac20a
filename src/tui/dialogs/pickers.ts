import { counted } from '../../base/common/phrases.ts';
import { validate } from '../../base/input/schema.ts';
import { formatDuration, parseDuration } from '../../base/time/duration.ts';
import { workspaceSchema } from '../../server/control/endpoint.ts';
import { FAULTS } from '../../simulator/faults/list.ts';
import { bundledScenarios, type LoadedScenario } from '../../simulator/scenario/load-scenario.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { refreshFindings } from '../refresh-findings.ts';
import type { Ui } from '../ui.ts';
import { workspaceLabel } from '../views/header.ts';
import { openMenu } from './menu.ts';
import { openRuleForm } from './rule-form.ts';

const ADVANCES = {
  '1h': 'Keys still replay.',
  '25h': 'Keys expire. A transaction id still deduplicates.',
  '21d': 'A statement is imported again.',
  '91d': "Results' content expires: 410.",
};

let scenarios: LoadedScenario[] | undefined;

export function pickFault(ui: Ui): void {
  const items = FAULTS.filter(({ needsClient }) => !needsClient).map(({ name, summary }) => ({
    name,
    note: summary,
    choose: () => openRuleForm(ui, name),
  }));
  openMenu(ui, 'Arm a fault', items);
}

export function pickScenario(ui: Ui): void {
  // A scenario with no faults has only steps for `run` to play, and would arm nothing.
  scenarios ??= bundledScenarios().filter(({ faults }) => faults?.length);
  const items = scenarios.map((scenario) => ({
    name: scenario.name,
    note: scenario.description ?? '',
    choose() {
      const rules = counted(ui.controls.armScenario(scenario).length, 'rule');
      ui.notice = { text: `Armed ${scenario.name}: ${rules}${scenario.settings ? ', and its settings' : ''}` };
    },
  }));
  openMenu(ui, 'Arm a scenario', items);
}

export function pickClock(ui: Ui): void {
  function advance(duration: string): void {
    const ms = parseDuration(duration);
    ui.controls.advanceClock(ms);
    ui.notice = { text: `Advanced the clock by ${formatDuration(ms)}` };
  }
  const items = Object.entries(ADVANCES).map(([name, note]) => ({ name, note, choose: () => advance(name) }));
  openMenu(ui, 'Advance the clock', items, { name: 'other', note: 'Type a duration, such as 90m.', choose: advance });
}

export function pickWorkspace(ui: Ui): void {
  function view(name: string): void {
    const controls = ui.controls.in(validate(workspaceSchema, name));
    // This makes the workspace if it is new, which a limit may refuse.
    controls.rules();
    Object.assign(ui, { controls, paused: null, page: null });
    refreshFindings(ui);
    ui.notice = { text: `Rules now go to ${name === ALL ? 'all workspaces' : name}` };
  }
  const items = [ALL, ...ui.controls.workspaceNames()].map((name) => ({
    name: workspaceLabel(name),
    note: `billed ${counted(ui.controls.in(name).units(), 'unit')}${name === ui.controls.workspace ? ', in view' : ''}`,
    choose: () => view(name),
  }));
  openMenu(ui, 'Workspace', items, { name: 'other', note: 'Type the name of a new one.', choose: view });
}
