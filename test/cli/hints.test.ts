import { existsSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { shellLine } from '../../src/base/input/shell-line.ts';
import { BIN, cli, ROOT, scratchFolder } from '../support/cli.ts';

const PATH = [dirname(process.execPath), '/bin'].join(delimiter);

/** The command that `workshop init` suggests when it is given no folder. */
async function hint(cwd, env) {
  const { stderr } = await cli(['workshop', 'init'], { cwd, env: { PATH, ...env } });
  return stderr.split('as in: ')[1];
}

test('a hint names the package manager that started us, inside our project only', async () => {
  const env = { npm_config_user_agent: 'pnpm/10.0.0 npm/? node/v24.0.0' };
  expect(await hint(ROOT, env)).toBe('pnpm exec noryo-sim workshop init my-client');

  const elsewhere = scratchFolder();
  await execa(await hint(elsewhere, env), { shell: true, cwd: elsewhere, env: { PATH } });
  expect(existsSync(join(elsewhere, 'my-client'))).toBe(true);
});

test("a hint is our bare name if that is on the user's own PATH", async () => {
  const folder = scratchFolder();
  symlinkSync(BIN, join(folder, 'noryo-sim'));
  expect(await hint(ROOT, { PATH: folder })).toBe('noryo-sim workshop init my-client');
});

test.each([
  ['C:\\tools\\sync.py', 'C:\\tools\\sync.py'],
  ["it's a & b", `"it's a & b"`],
  ['C:\\My Files\\', '"C:\\My Files\\\\"'],
  ['say "hi"', '"say ""hi"""'],
  ["$HOME's", "'$HOME''s'"],
  ['', '""'],
])('on Windows, the word %j is printed as %s', (word, printed) => {
  expect(shellLine([word], 'windows')).toBe(printed);
});
