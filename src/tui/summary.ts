import { counted } from '../base/common/phrases.ts';
import { groupFindings } from '../judge/findings/finding-groups.ts';
import { ALL } from '../simulator/workspaces.ts';
import type { Ui } from './ui.ts';

/** The text printed when the UI closes. It covers every workspace. */
export function summary(ui: Ui): string {
  const controls = ui.controls.in(ALL);
  const { attemptCount, units, findings } = controls.report();
  const attempts = counted(attemptCount + ui.clearedCount + controls.journal().dropped, 'attempt');
  return [
    `noryo-sim served ${attempts} and billed ${counted(units, 'unit')}${ui.hasBeenReset ? ', besides what was reset' : ''}, with seed ${controls.seed()}.`,
    ...groupFindings(findings).map(({ severity, mistake, findings: { length }, units: wasted }) => {
      const count = length > 1 ? ` ×${length.toLocaleString('en')}` : '';
      return `  ${severity}: ${mistake}${count}${wasted > 0 ? `, ${counted(wasted, 'unit')} wasted` : ''}`;
    }),
  ].join('\n');
}
