import type { Command } from 'commander';

export function addWire(program: Command): void {
  program
    .command('wire')
    .description('print the shape that we guess the API has, as a file to edit for --wire')
    .action(async () => console.log((await import('../report/wire-file.ts')).wireFile()));
}
