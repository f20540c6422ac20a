import { Controls } from '../simulator/controls.ts';
import { ALL } from '../simulator/workspaces.ts';
import { counted } from './text.ts';
import type { Ui } from './ui.ts';

/** What is left on the terminal when the UI has gone. It covers every workspace. */
export function summary({ server }: Ui): string {
  const controls = new Controls(server.simulation, ALL);
  const { attempts, dropped } = controls.journal();
  const bill = counted(controls.units(), 'unit');
  return `noryo-sim served ${counted(attempts.length + dropped, 'attempt')} and billed ${bill}, with seed ${controls.seed()}.`;
}
