import { counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { RuleStatus } from '../../simulator/faults/rule.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { style } from '../style.ts';
import { cut, leftAndRight, widthOf } from '../text.ts';
import { TABS, type Tab, type Ui } from '../ui.ts';

export function header(ui: Ui, liveRules: RuleStatus[], width: number): string[] {
  const { server, controls } = ui;
  const counts: Partial<Record<Tab, number>> = { Faults: liveRules.length, Findings: ui.findings.length };
  const tabs = TABS.map((tab, index) => {
    const label = `${index + 1} ${tab}${countLabel(counts[tab])}`;
    return tab === ui.tab ? style.current(label) : ` ${label} `;
  }).join('');

  const clock = `clock +${formatDuration(controls.clock().offsetMs)}`;
  const address = `${style.key(server.url)}  seed ${controls.seed()}`;
  const wasted =
    ui.wastedUnits > 0 ? `${style.bad(style.strong(`${ui.wastedUnits.toLocaleString('en')} wasted`))} ` : '';
  const bill = wasted + style.notable(` billed ${counted(controls.units(), 'unit')} `);
  const nameRoom = width - widthOf(`${tabs} workspace `);
  const workspace = `workspace ${style.strong(cut(workspaceLabel(controls.workspace), nameRoom, 'middle'))}`;
  const isClockBelow = widthOf(`${tabs} ${clock}  ${workspace}`) <= width;
  const facts = isClockBelow ? address : `${address}  ${clock}`;
  const title = `${style.strong('noryo-sim')}  ${facts}`;
  return [
    leftAndRight(widthOf(title + bill) < width ? title : facts, bill, width),
    leftAndRight(tabs, isClockBelow ? `${clock}  ${workspace}` : workspace, width),
    ...(server.generatedToken ? [`control token ${style.strong(server.generatedToken)}`] : []),
    ...(server.controlUrl ? [`control API ${server.controlUrl}`] : []),
    ...(server.caFile ? [`authority ${server.caFile}`] : []),
    style.quiet('─'.repeat(width)),
  ];
}

function countLabel(count = 0): string {
  return count === 0 ? '' : ` (${count > 99 ? '99+' : count})`;
}

export function workspaceLabel(workspace: string): string {
  return workspace === ALL ? 'all' : workspace;
}
