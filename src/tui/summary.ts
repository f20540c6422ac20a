import { Controls } from '../control/controls.ts';
import { groupBy } from '../judge/operations.ts';
import { ALL } from '../simulator/workspaces.ts';
import { counted } from './text.ts';
import type { Ui } from './ui.ts';

/** The text printed when the UI closes. It covers every workspace. */
export function summary({ server }: Ui): string {
  const controls = new Controls(server.simulation, ALL);
  const { attemptCount, units, findings } = controls.report({ live: true });
  const attempts = counted(attemptCount + controls.journal().dropped, 'attempt');
  const mistakes = [...groupBy(findings, ({ mistake, severity }) => `${severity}: ${mistake}`)];
  return [
    `noryo-sim served ${attempts} and billed ${counted(units, 'unit')}, with seed ${controls.seed()}.`,
    ...mistakes.map(([name, { length }]) => `  ${name}${length > 1 ? ` ×${length.toLocaleString('en')}` : ''}`),
  ].join('\n');
}
