// A config's services, and shell lines that do not work, through the built command.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { cli, folderFor } from '../../support/cli.ts';
import { judged, MODEL, only, workerWith } from '../check/support.ts';

vi.setConfig({ maxConcurrency: 4 });

const workerLine = (traits) => shellLine(workerWith(traits));
/** For a worker with one row. It is run many times, so it starts no Node. */
const PENDING = 'test -e $NORYO_SIM_STATE_DIR/done-tx-0; echo $?';
/** Reports are wrapped to the terminal. */
const textOf = ({ stdout, stderr }) => `${stdout}\n${stderr}`.replace(/\s+/g, ' ');

function configIn(folder, config) {
  writeFileSync(join(folder, 'check.json'), JSON.stringify({ cwd: '.', ...config }));
  return ['--config', join(folder, 'check.json')];
}

/** A service that makes no call, and logs its start and its end. */
const bystander = (name) =>
  `echo start ${name} >> log; echo ${name} is up; trap 'echo stop ${name} >> log; exit' TERM; touch $NORYO_SIM_STATE_DIR/${name}; sleep 100 & wait`;
const named = (name) => ({ run: bystander(name), ready: `test -e $NORYO_SIM_STATE_DIR/${name}` });

test
  .runIf(process.platform === 'linux')
  .concurrent('services start in order and stop in reverse, and a kill strikes only the caller', async (context) => {
    const folder = folderFor(context);
    const services = {
      first: named('first'),
      worker: `echo working; ${workerLine('polls rows=1')}`,
      last: named('last'),
    };
    const flags = [...configIn(folder, { services, pending: PENDING }), ...only('killed-after-billing')];
    const { stdout, exitCode } = await cli([
      'check',
      '--no-results',
      '--verbose',
      '--include-output',
      '--html',
      join(folder, 'page.html'),
      ...flags,
    ]);
    expect(exitCode).toBe(0);
    expect(readFileSync(join(folder, 'log'), 'utf8')).toBe(
      'start first\nstart last\nstop last\nstop first\n'.repeat(2),
    );
    expect(stdout).toMatch(
      /-\S+ +first │ first is up[\s\S]*the worker service got SIGKILL[\s\S]*\+\S+ +worker │ working/,
    );
    expect(readFileSync(join(folder, 'page.html'), 'utf8')).toMatch(
      /worker 1 was killed by SIGKILL[\s\S]*<b>worker<\/b> <samp>working/,
    );
  });

test.concurrent.for([
  ['dies', { run: 'echo no broker; exit 5', ready: 'false' }, /The cache service exited 5 by itself.*no broker/],
  ['never gets ready', { run: 'sleep 100', ready: 'echo closed; false' }, /The cache service was not ready.*closed/],
])('a service that %s is named', async ([, cache, message], context) => {
  const services = { first: named('first'), cache };
  const result = await cli(['check', '--time-limit', '4s', ...configIn(folderFor(context), { services })]);
  expect([result.exitCode, textOf(result)]).toEqual([3, expect.stringMatching(message)]);
});

const FAILS = 'echo no such queue >&2; exit 4';
const HANGS = 'echo Password:; sleep 100';

test.concurrent.for([
  ['pending', FAILS, /--pending: the line exited 4.*no such queue/],
  ['pending', HANGS, /--pending: the line had not ended after 10\.0s.*Password:/],
  ['pending', 'echo many', /--pending: the line must print one whole number.*many/],
  ['pending', 'true', /--pending: the line must print one whole number.*printed nothing/],
  ['recover', FAILS, /--recover: the line exited 4.*no such queue/],
  ['recover', HANGS, /--recover: the line had not ended after 10\.0s.*Password:/],
  ['recover', 'no-such-program', /--recover: the line exited 127.*not found/],
  ['assert', HANGS, /--assert: the line had not ended after 10\.0s.*Password:/],
  ['before', HANGS, /--before: the line had not ended after 10\.0s.*Password:/],
  ['after', FAILS, /--after: the line exited 4.*no such queue/],
  ['after', HANGS, /--after: the line had not ended after 10\.0s.*Password:/],
])(
  'when --%s runs "%s" in a later trial, check says why, and reports what had ended',
  async ([name, bad, message], context) => {
    const folder = folderFor(context);
    const lines = { pending: PENDING, recover: 'true', assert: 'true', before: 'true', after: 'true' };
    lines[name] = `if [ -e later ]; then ${bad}; else ${lines[name]}; fi`;
    lines.after += '; touch later';
    const flags = configIn(folder, { service: workerLine('polls rows=1'), ...lines, 'time-limit': '10s' });
    const result = await cli([
      'check',
      ...flags,
      '--junit',
      join(folder, 'junit.xml'),
      ...only('killed-after-billing'),
    ]);
    expect([result.exitCode, result.stderr.replace(/\s+/g, ' ')]).toEqual([2, expect.stringMatching(message)]);
    expect(result.stdout).toMatch(/✓ happy-path[\s\S]*INCONCLUSIVE +Stopped by an error after/);
    expect(readFileSync(join(folder, 'junit.xml'), 'utf8')).toMatch(
      new RegExp(`happy-path.*type="incomplete".*--${name}`, 's'),
    );
  },
);

test.concurrent('--after runs after Ctrl-C, once the client has gone, with the variables of its trial', async (context) => {
  const folder = folderFor(context);
  const after = 'kill -0 $(cat $NORYO_SIM_STATE_DIR/pid) 2> /dev/null || echo $DB > cleaned';
  const command = ['sh', '-c', 'echo $$ > $NORYO_SIM_STATE_DIR/pid; touch started; exec sleep 100'];
  const run = cli(['check', '--cwd', folder, '--env', 'DB=app_{slot}', '--after', after, '--', ...command]);
  await vi.waitFor(() => expect(existsSync(join(folder, 'started'))).toBe(true), 50_000);
  // As under npm run, where it comes from the terminal and again from npm.
  run.kill('SIGINT');
  await sleep(20);
  run.kill('SIGINT');
  expect([(await run).exitCode, readFileSync(join(folder, 'cleaned'), 'utf8')]).toEqual([130, 'app_1\n']);
});

test.concurrent('--before runs trials one at a time, unless an --env value has {slot}', async () => {
  const notes = async (...flags) =>
    (await cli(['check', '--jobs', '2', ...only('refusal'), ...flags, '--', ...MODEL])).stderr;
  expect(await notes('--before', 'true', '--env', 'DB=app_{SLOT}')).toBe('');
  expect(await notes('--before', 'true {slot}')).toMatch(/one at a time[\s\S]*write \$NORYO_SIM_SLOT/);
});

test
  .runIf(process.platform === 'linux')
  .concurrent('a waiver for the sweep covers each of its steps, and no other trial', async () => {
    const allow = ['result-missing', 'work-skipped', 'false-success', 'not-recovered'].map(
      (name) => `${name}@killed-at-every-write`,
    );
    const flags = [
      '--jobs',
      '2',
      '--results',
      workerLine('results'),
      '--allow',
      allow.join(),
      ...only('killed-after-billing', 'killed-at-every-write'),
    ];
    const { found, last } = await judged('check', flags, workerWith('acks-first rows=1'));
    expect([Object.keys(found), last.name]).toEqual([['killed-after-billing'], 'killed-at-every-write']);
  });
