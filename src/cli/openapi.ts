import type { Command } from 'commander';
import { DEFAULT_PORT, printJson, readWireFlag, wireFlag } from './flags.ts';

export function addOpenapi(program: Command): void {
  program
    .command('openapi')
    .description('print an OpenAPI 3.1 description of the Merchant API as simulated')
    .option('--control', 'describe the control API instead')
    .addOption(wireFlag().conflicts('control'))
    .action(async ({ control, wire }: { control?: boolean; wire?: string }) => {
      const origin = `http://127.0.0.1:${DEFAULT_PORT}`;
      if (control) printJson((await import('../http/openapi/control-document.ts')).controlDocument(origin));
      else
        printJson(
          (await import('../http/openapi/merchant-document.ts')).merchantDocument(origin, await readWireFlag(wire)),
        );
    });
}
