import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cli, ROOT, scratchFolder } from '../../support/cli.ts';
import { simulator } from '../../support/simulator.ts';

test('a client generated from the two descriptions compiles, and calls the simulator', async () => {
  const cwd = scratchFolder();
  const run = execa({ cwd, preferLocal: true, localDir: ROOT });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  copyFileSync(join(import.meta.dirname, 'generated-client.ts'), join(cwd, 'client.mts'));
  for (const [name, ...flags] of [['merchant'], ['control', '--control']]) {
    await cli(['openapi', ...flags], { stdout: { file: join(cwd, `${name}.json`) } });
    await run`openapi-typescript ${name}.json --output ${name}.d.ts`;
  }
  await run`tsc --strict --module nodenext --target es2023 --types node client.mts`;
  const { stdout } = await run`node client.mjs ${(await simulator()).url}`;
  expect(JSON.parse(stdout)).toEqual(['internal_error', 'Lidl', 2, 'pass', 2]);
});
