import { once } from 'node:events';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN, serve } from '../../support/cli.ts';

test('it serves until its input closes, and then exits 0', async () => {
  const { child, create } = await serve(['--exit-with-parent'], { stdin: 'pipe' });
  expect((await create({ key: 'k' })).status).toBe(200);
  child.stdin.end();
  expect((await child).exitCode).toBe(0);
});

test('a signal still stops it while its input is open', async () => {
  const { child } = await serve(['--exit-with-parent'], { stdin: 'pipe' });
  child.kill('SIGTERM');
  expect((await child).exitCode).toBe(0);
});

test('it ends when its parent is killed, with a shell between them', async () => {
  const line = '"$NODE" "$BIN" --port 0 --exit-with-parent; echo "ended with $?"';
  const source = `require('node:child_process').spawn(process.env.LINE, { shell: true, stdio: ['pipe', 1, 2] })`;
  const env = { LINE: line, NODE: process.execPath, BIN };
  const parent = execa(process.execPath, ['--eval', source], { env, reject: false });
  await once(parent.stdout, 'data');
  parent.kill('SIGKILL');
  expect((await parent).stdout).toContain('ended with 0');
});
