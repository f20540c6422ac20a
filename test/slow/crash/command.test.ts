import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { processesWith } from '../../../src/check/worker/process-table.ts';
import { findStrace } from '../../../src/check/worker/trace/strace.ts';
import { summarised } from '../../check/in-process.ts';
import { cli, folderFor, ROOT } from '../../support/cli.ts';
import { judged, MODEL, only, script, workerWith } from '../check/support.ts';

vi.setConfig({ maxConcurrency: 2, testTimeout: 240_000 });
const { path: strace } = await findStrace();
const CRASH = ['--suite', 'crash', '--results', shellLine(workerWith('results'))];
const textOf = ({ stdout, stderr }) => `${stdout} ${stderr}`.replace(/\s+/g, ' ');

/** An environment whose only strace is this script, or that has none. */
function withStrace(context, source?) {
  const folder = folderFor(context);
  symlinkSync('/usr/bin/mkfifo', join(folder, 'mkfifo'));
  if (source) writeFileSync(join(folder, 'strace'), `#!/bin/sh\n${source}\n`, { mode: 0o755 });
  return { env: { PATH: folder } };
}

describe.runIf(strace).concurrent('the crash suite', () => {
  test.for([
    ['is missing', undefined, /apt install strace/],
    ['is too old', 'echo strace -- version 4.26', /5\.4 or later, and this is 4\.26/],
    [
      'may not trace',
      '[ "$1" = -V ] || { echo "ptrace: Operation not permitted" >&2; exit 1; }',
      /not permitted.*SYS_PTRACE/,
    ],
  ])(
    'where strace %s, it is inconclusive, with the cure and the flag that accepts it',
    async ([, source, cure], context) => {
      const run = (...flags) =>
        cli(['check', ...CRASH, ...flags, '--', ...workerWith('rows=1')], withStrace(context, source));
      const unseen = await run();
      expect([unseen.exitCode, textOf(unseen)]).toEqual([3, expect.stringMatching(cure)]);
      expect((await run(.../--skip \S+/.exec(unseen.stdout)[0].split(' '))).exitCode).toBe(0);
    },
  );

  test.for([
    [
      'a line that cannot be read',
      `for word; do [ -p "$word" ] && echo gibberish > "$word"; done; exec ${strace} "$@"`,
      /could not read 1 line/,
    ],
    [
      'a trace that shows nothing',
      'while [ $# != 0 ] && [ "$1" != -- ]; do shift; done; [ $# = 0 ] || { shift; exec "$@"; }',
      /does not show/,
    ],
    [
      'a client that cannot run traced',
      `case "$*" in -DD*' -xx '*) exit 1; esac; exec ${strace} "$@"`,
      /passes happy-path, but not under strace/,
    ],
  ])("%s is not the client's fault", async ([, source, doubt], context) => {
    const { stdout, exitCode } = await cli(
      ['check', '--json', '--suite', 'crash', '--', ...workerWith('rows=1')],
      withStrace(context, source),
    );
    expect({ ...summarised(JSON.parse(stdout)).last, exitCode }).toMatchObject({
      exitCode: 3,
      findings: [],
      doubts: [expect.stringMatching(doubt)],
    });
  });

  test('a kill that comes late, since strace did not hold the client, is no pass', async (context) => {
    // grep passes the trace on only once it has a block of it.
    const source = `for word; do shift; case "$last" in -a) word=0;; -o) [ -p "$word" ] && word="|/usr/bin/grep '' > $word";; esac
      set -- "$@" "$word"; last=$word; done; exec ${strace} "$@"`;
    const writes = 'cd $NORYO_SIM_STATE_DIR; n=0; while [ $((n += 1)) != 200 ]; do echo a >> log; done';
    const command = ['/bin/sh', '-c', `${writes}; ${shellLine(MODEL)}; ${shellLine(script('0'))}`];
    const flags = ['--json', '--suite', 'crash', '--no-results', '--reach', 'any'];
    const { stdout, exitCode } = await cli(['check', ...flags, '--', ...command], withStrace(context, source));
    expect([exitCode, summarised(JSON.parse(stdout)).last.doubts]).toEqual([
      3,
      [expect.stringContaining('the kill came late')],
    ]);
  });

  test('a client that writes nothing has it skipped', async () => {
    expect(await judged('check', ['--suite', 'crash'], MODEL)).toMatchObject({
      exitCode: 0,
      skipReasons: { 'killed-at-every-write': 'the client writes nothing of its own' },
    });
  });

  test('a sweep that is too large says so, and kills nothing', async () => {
    const manyKinds = `for (let n = 0; n < 450; n += 1) fs.mkdirSync(process.env.NORYO_SIM_STATE_DIR + '/a.' + [...String(n)].map((d) => 'ghijklmnop'[d]).join(''))`;
    const result = await cli([
      'check',
      '--suite',
      'crash',
      '--',
      'sh',
      '-c',
      `${shellLine(script(manyKinds))}; ${shellLine(MODEL)}`,
    ]);
    expect([result.exitCode, textOf(result)]).toEqual([3, expect.stringMatching(/too large: 450 steps.*--before/)]);
  });

  test('it says what it will try, its rerun line goes straight to the step, and the page draws both writes', async (context) => {
    const page = join(folderFor(context), 'page.html');
    const { stdout } = await cli(['check', ...CRASH, '--html', page, '--', ...workerWith('rows=1 acks-first')]);
    expect(stdout).toMatch(/killed-at-every-write: \d+ of \d+ writes, in about/);
    expect(readFileSync(page, 'utf8')).toMatch(
      /Its last write: renaming a file to `done-tx-0`.*killed by SIGKILL.*Never made: truncating/s,
    );
    const step = only(/rerun +.*--scenario (\S+)/.exec(stdout)[1]);
    const again = await cli(['check', ...CRASH, ...step, '--', ...workerWith('rows=1 acks-first')]);
    expect(textOf(again)).toMatch(/killed-at-every-write: 1 of .* killed after renaming a file to `done-tx-0`/);
    const gone = await judged('check', only('killed-at-every-write:00000000:1'), workerWith('rows=1'));
    expect(gone.last.doubts).toEqual([expect.stringContaining('no longer makes that write')]);
  });

  test('the model worker passes, and with ten times the rows is killed at only a sample of its commits', async (context) => {
    const jobs = JSON.parse(readFileSync(join(ROOT, 'examples/worker/jobs.json'), 'utf8'));
    async function killsWith(times) {
      const file = join(folderFor(context), 'jobs.json');
      const copies = Array.from({ length: times }, (_, copy) =>
        jobs.map((job) => ({ ...job, transactionId: `${job.transactionId}-${copy}` })),
      );
      writeFileSync(file, JSON.stringify(copies.flat()));
      const flags = [
        '--config',
        join(ROOT, 'examples/worker/batch.yaml'),
        '--suite',
        'crash',
        '--jobs',
        '4',
        '--expect-units',
        String(4 * times),
      ];
      const { last, notPassed } = await judged('check', flags, ['node', 'main.mjs', 'batch', file]);
      expect(notPassed).toEqual({});
      return last.writes.find(({ name }) => name.startsWith('SQLite commits'));
    }
    const { steps, tried } = await killsWith(10);
    expect([steps > 100, tried <= 16]).toEqual([true, true]);
  });

  test.for([
    ['killed-at-every-write', 'polls', /^TracerPid:\s+[1-9]/m],
    ['paused-replica', 'polls lock', /^State:\s+T/m],
  ])(
    'Ctrl-C during %s leaves no process, stopped or traced, and no folder',
    async ([trial, traits, caught], context) => {
      const temporary = join(folderFor(context), 'tmp');
      mkdirSync(temporary);
      const flags = [...only(trial), '--env', `MARKED=${temporary}`, '--service', shellLine(workerWith(traits))];
      const running = cli(['check', ...flags], { env: { TMPDIR: temporary } });
      const ours = () => processesWith(`MARKED=${temporary}`);
      await vi.waitFor(
        () =>
          expect(
            ours()
              .map((pid) => readFileSync(`/proc/${pid}/status`, 'utf8'))
              .join(),
          ).toMatch(caught),
        60_000,
      );
      running.kill('SIGINT');
      expect((await running).exitCode).toBe(130);
      await vi.waitFor(() => expect(ours()).toEqual([]), 5000);
      expect(readdirSync(temporary)).toEqual([]);
    },
  );

  test('the page draws a pause, and says which replica made each call', async (context) => {
    const page = join(folderFor(context), 'page.html');
    const flags = [...CRASH.slice(2), ...only('paused-replica'), '--html', page];
    const { finding } = await judged('check', flags, workerWith('rows=1 refresh lease replays-over'));
    expect(new Set(finding('result-stale').attempts.map(({ replica }) => replica))).toEqual(new Set([1, 2]));
    const markup = readFileSync(page, 'utf8');
    expect(markup).toMatch(/was paused by SIGSTOP.*class="paused".* woke/s);
    expect(markup).not.toContain('from either replica');
  });
});

test('fuzz points to check for the crash suite', async () => {
  expect(await cli(['fuzz', '--suite', 'crash', '--', ...MODEL])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('with check'),
  });
});
