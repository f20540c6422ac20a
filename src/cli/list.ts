import type { Command } from 'commander';
import { printJson } from './flags.ts';

export function addList(program: Command): void {
  program
    .command('list')
    .description('list the faults, scenarios, trials and mistakes')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { catalogue, catalogueText } = await import('../report/catalogue.ts');
      if (json) printJson(catalogue());
      else console.log(catalogueText());
    });
}
