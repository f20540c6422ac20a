// The commands that print a description, and start nothing.
import type { Command } from 'commander';
import { DEFAULT_PORT, wireFlag } from './flags.ts';
import { printJson } from './output.ts';
import { readSimulatorFlags } from './simulator-flags.ts';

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

export function addWire(program: Command): void {
  program
    .command('wire')
    .description('print the shape that we guess the API has, as a file to edit for --wire')
    .action(async () => console.log((await import('../report/wire-file.ts')).wireFile()));
}

export function addOpenapi(program: Command): void {
  program
    .command('openapi')
    .description('print an OpenAPI 3.1 description of the Merchant API as simulated')
    .option('--control', 'describe the control API instead')
    .addOption(wireFlag().conflicts('control'))
    .action(async ({ control, wire }: { control?: boolean; wire?: string }) => {
      const origin = `http://127.0.0.1:${DEFAULT_PORT}`;
      if (control) return printJson((await import('../server/openapi/control-document.ts')).controlDocument(origin));
      const { merchantDocument } = await import('../server/openapi/merchant-document.ts');
      printJson(merchantDocument(origin, (await readSimulatorFlags({ wire })).wire));
    });
}
