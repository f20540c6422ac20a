import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { livingProcesses } from '../../../src/check/worker/process-table.ts';
import { cli, folderFor } from '../../support/cli.ts';
import { MODEL } from '../check/support.ts';

vi.setConfig({ maxConcurrency: 3 });

// Only on Linux can a daemon be found.
const onLinux = test.skipIf(process.platform !== 'linux').concurrent;
/** Leaves a file in the state folder, and a daemon with no parent and a session of its own and no variables. */
const LITTER = 'touch "$NORYO_SIM_STATE_DIR/a"; (setsid env -i sleep 90 >/dev/null 2>&1 & echo $! $$ >> pids)';
const STUBBORN = `trap '' TERM; ${LITTER}; sleep 90`;
const CALL = shellLine(MODEL);

function started(context, args) {
  const cwd = folderFor(context);
  const [temporary, pidFile] = [join(cwd, 'tmp'), join(cwd, 'pids')];
  mkdirSync(temporary);
  const pids = () => (existsSync(pidFile) ? (readFileSync(pidFile, 'utf8').match(/\d+/g) ?? []).map(Number) : []);
  const running = cli(['check', '--scenario', 'happy-path', ...args], { cwd, env: { TMPDIR: temporary } });
  return {
    running,
    temporary,
    pids,
    littered: () => vi.waitUntil(() => pids().length > 0, 40_000),
    async expectNothingLeft(exitCode) {
      expect((await running).exitCode).toBe(exitCode);
      expect(pids()).not.toEqual([]);
      expect(readdirSync(temporary)).toEqual([]);
      await vi.waitFor(() => expect(livingProcesses().filter(({ pid }) => pids().includes(pid))).toEqual([]), 5000);
    },
  };
}

onLinux.for([
  ['a pass', 0, ['--https', '--', 'sh', '-c', `${LITTER}; ${CALL}`]],
  ['a failure', 1, ['--expect-units', '2', '--service', STUBBORN, '--', ...MODEL]],
  ['a --results line that fails', 2, ['--results', `${LITTER}; false`, '--', ...MODEL]],
  ['a command that cannot start', 2, ['--service', STUBBORN, '--ready', 'test -s pids', '--', 'no-such-program']],
  ['a service that never gets ready', 3, ['--time-limit', '2s', '--service', 'sleep 90', '--ready', STUBBORN]],
])('nothing is left after %s', async ([, exitCode, args], context) => {
  await started(context, args).expectNothingLeft(exitCode);
});

onLinux.for([
  ['SIGINT', 'a command', 130, ['--https', '--', 'sh', '-c', STUBBORN]],
  ['SIGINT', '--results', 130, ['--results', STUBBORN, '--', ...MODEL]],
  ['SIGQUIT', 'a service', 131, ['--service', STUBBORN]],
  ['SIGTERM', '--ready', 143, ['--service', 'sleep 90', '--ready', STUBBORN]],
  ['SIGHUP', 'a service', 129, ['--service', STUBBORN, '--ready', 'false']],
])('nothing is left after %s during %s', async ([signal, , exitCode, args], context) => {
  const { running, littered, expectNothingLeft } = started(context, args);
  await littered();
  running.kill(signal);
  await expectNothingLeft(exitCode);
});

onLinux('nothing is left when a second signal ends the check at once', async (context) => {
  const { running, littered, expectNothingLeft } = started(context, ['--service', STUBBORN]);
  await littered();
  running.kill('SIGINT');
  running.kill('SIGQUIT');
  const { exitCode } = await running;
  expect([130, 131]).toContain(exitCode);
  await expectNothingLeft(exitCode);
});

onLinux('nothing is left when check itself is killed', async (context) => {
  const { running, littered, temporary, pids } = started(context, [
    '--https',
    '--service',
    STUBBORN,
    '--',
    'sh',
    '-c',
    'echo $$ >> pids; sleep 90',
  ]);
  await littered();
  await vi.waitUntil(() => pids().length === 3, 40_000);
  running.kill('SIGKILL');
  const left = () => [...readdirSync(temporary), ...livingProcesses().filter(({ pid }) => pids().includes(pid))];
  await vi.waitFor(() => expect(left()).toEqual([]), 20_000);
});

onLinux('nothing is left after SIGINT while --https is being set up', async (context) => {
  const java = folderFor(context);
  mkdirSync(join(java, 'bin'));
  writeFileSync(join(java, 'bin/keytool'), '#!/bin/sh\necho $$ >> pids; exec sleep 90', { mode: 0o755 });
  const { running, littered, expectNothingLeft } = started(context, [
    '--https',
    '--env',
    `JAVA_HOME=${java}`,
    '--',
    ...MODEL,
  ]);
  await littered();
  running.kill('SIGINT');
  await expectNothingLeft(130);
});
