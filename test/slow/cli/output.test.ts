import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { BIN } from '../../support/cli.ts';
import { client } from '../../support/simulator.ts';

const CALLS = 100;

/** A server that has far more to print than its backlog holds. Only its first line has been read. */
async function unreadServer() {
  const child = spawn(process.execPath, [BIN, '--port', '0', '--json']);
  onTestFinished(() => void child.kill('SIGKILL'));
  const [first] = await once(child.stdout, 'data');
  child.stdout.pause();
  const { create } = client(JSON.parse(first));
  for (let call = 0; call < CALLS; call += 1) {
    expect((await create({ id: `${call}`, fields: { note: 'x'.repeat(100_000) } })).status).toBe(200);
  }
  return child;
}

test('a late reader is told how many lines were dropped, and the sum is right', async () => {
  let attempts = 0;
  for await (const line of createInterface({ input: (await unreadServer()).stdout })) {
    const { event, lines } = JSON.parse(line);
    if (event === 'dropped') return expect(attempts + lines).toBe(CALLS);
    attempts += 1;
    expect(attempts).toBeLessThan(CALLS);
  }
  expect.unreachable();
});

test('with its output unread, the server still exits on a signal', async () => {
  const child = await unreadServer();
  child.kill('SIGTERM');
  const [stderr, [exitCode]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/^note: dropped \d+ lines/)]);
});

test.runIf(existsSync('/dev/full')).each(['list', '--help', 'run settled-500'])(
  '%s on a full disk says so once',
  (line) => {
    const full = openSync('/dev/full', 'w');
    onTestFinished(() => closeSync(full));
    const run = (stderr) => spawnSync(process.execPath, [BIN, ...line.split(' ')], { stdio: ['ignore', full, stderr] });
    const { status, stderr } = run('pipe');
    expect(String(stderr)).toMatch(/^.*cannot write to standard output \(ENOSPC.*\n$/);
    expect([status, run(full).status]).toEqual([2, 2]);
  },
);

// Node cannot open a terminal of its own.
const CLOSE_TERMINAL = `
import os, pty, subprocess, sys
ours, theirs = pty.openpty()
child = subprocess.Popen(sys.argv[1:], stdin=theirs, stdout=theirs)
os.read(ours, 100)
os.close(ours)
child.send_signal(1)
print(child.wait())`;

test.runIf(process.platform !== 'win32')('a server whose terminal has closed exits 0, with no stack', () => {
  const args = ['-c', CLOSE_TERMINAL, process.execPath, BIN, '--port', '0', '--no-ui'];
  expect(spawnSync('python3', args, { encoding: 'utf8' })).toMatchObject({ stdout: '0\n', stderr: '' });
});
