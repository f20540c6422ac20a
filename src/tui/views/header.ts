import type { RuleStatus } from '../../faults/rule.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { formatDuration } from '../../time/duration.ts';
import { style } from '../style.ts';
import { counted, cut, spread, widthOf } from '../text.ts';
import { TABS, type Tab, type Ui } from '../ui.ts';

export function header(ui: Ui, liveRules: RuleStatus[], width: number): string[] {
  const { server, controls } = ui;
  const counts: Partial<Record<Tab, number>> = { Faults: liveRules.length };
  const tabs = TABS.map((tab, index) => {
    const label = `${index + 1} ${tab}${counts[tab] ? ` (${counts[tab]})` : ''}`;
    return tab === ui.tab ? style.current(label) : ` ${label} `;
  }).join('');

  const clock = `clock +${formatDuration(controls.clock().offsetMs)}`;
  const title = `${style.strong('noryo-sim')}  ${style.key(server.url)}  seed ${controls.seed()}`;
  const bill = style.notable(` billed ${counted(controls.units(), 'unit')} `);
  const nameRoom = width - widthOf(`${tabs} workspace `);
  const workspace = `workspace ${style.strong(cut(workspaceLabel(controls.workspace), nameRoom, 'middle'))}`;
  const isClockBelow = widthOf(`${tabs} ${clock}  ${workspace}`) <= width;
  return [
    spread(isClockBelow ? title : `${title}  ${clock}`, bill, width),
    spread(tabs, isClockBelow ? `${clock}  ${workspace}` : workspace, width),
    ...(server.generatedToken ? [`control token ${style.strong(server.generatedToken)}`] : []),
    style.quiet('─'.repeat(width)),
  ];
}

export function workspaceLabel(workspace: string): string {
  return workspace === ALL ? 'all' : workspace;
}
