import type { Command } from 'commander';
import { DEFAULT_PORT, printJson } from './flags.ts';

export function addOpenapi(program: Command): void {
  program
    .command('openapi')
    .description('print an OpenAPI 3.1 description of the Merchant API as simulated')
    .option('--control', 'describe the control API instead')
    .action(async ({ control }: { control?: boolean }) => {
      const describe = control
        ? (await import('../http/openapi/control-document.ts')).controlDocument
        : (await import('../http/openapi/merchant-document.ts')).merchantDocument;
      printJson(describe(`http://127.0.0.1:${DEFAULT_PORT}`));
    });
}
