import type { Command } from 'commander';
import { counted } from '../common/phrases.ts';
import { printable } from '../input/printable.ts';
import type { RemoteFlags } from './remote.ts';
import { connect, pointElsewhere, remoteCommand } from './remote.ts';

export function addSave(program: Command): void {
  remoteCommand(program, 'save', 'write what a running simulator has seen as a scenario')
    .argument('<file>', 'YAML, or JSON if it ends in .json')
    .action(async (file: string, flags: RemoteFlags) => {
      const { outputFile } = await import('./output-file.ts');
      const { scenarioFile } = await import('../report/scenario-file.ts');
      const write = outputFile('save', file);
      const simulator = await connect(flags);
      if ((await simulator.attempts({ limit: 1 })).length === 0) await pointElsewhere(simulator);
      const scenario = await simulator.history();
      if (!write(scenarioFile(scenario, file))) return;
      console.log(
        `saved ${counted(scenario.faults.length, 'fault')} and ${counted(scenario.steps?.length ?? 0, 'step')} to ${printable(file)}`,
      );
    });
}
