// Each flawed worker beside its sound twin, on servers of the tests' own. WORKER_ROUNDS repeats them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { findStrace } from '../../../src/check/worker/trace/strace.ts';
import { cli, folderFor } from '../../support/cli.ts';
import { judged, only } from '../check/support.ts';
import { PYTHON, postgresBin, startPostgres, startRedis, works } from '../crash/servers.ts';

vi.setConfig({ maxConcurrency: 3, testTimeout: 300_000, hookTimeout: 120_000 });

const repeats = Number(process.env.WORKER_ROUNDS ?? 1) - 1;
const canRun = (await findStrace()).path && postgresBin && (await works(PYTHON, '-c', 'import psycopg2, redis'));
const worker = (...words) => [PYTHON, join(import.meta.dirname, 'worker.py'), ...words];
const SCHEMA =
  'CREATE TABLE results (transaction_id text, merchant text, note text); CREATE TABLE done (n int); CREATE TABLE jobs (n int)';

describe.runIf(canRun).concurrent('a worker whose store fails', () => {
  let [postgres, redis, count] = [null, null, 0];
  beforeAll(async () => {
    [postgres, redis] = await Promise.all([startPostgres(), startRedis('hunter2')]);
  });
  afterAll(() => Promise.all([postgres.stop(), redis.stop()]));

  async function storeFlags(
    kind,
    urlOf = (name) => `postgres://test:hunter2@127.0.0.1:${postgres.port}/${name}?sslmode=disable`,
  ) {
    const name = `db${++count}`;
    if (kind === 'redis')
      return [
        '--env',
        `REDIS_URL=redis://default:hunter2@127.0.0.1:${redis.port}/${count}`,
        '--before',
        'redis-cli -u $REDIS_URL flushdb',
      ];
    if (['sqlite', 'append', 'export', 'marks', 'lists', 'files', 'spools', 'unlimited', 'backoff'].includes(kind))
      return [];
    const psql = (database, sql) =>
      execa('psql', ['-X', `postgres://test@127.0.0.1:${postgres.port}/${database}`, '-c', sql]);
    await psql('postgres', `CREATE DATABASE ${name}`);
    await psql(name, SCHEMA);
    return [
      '--env',
      `DATABASE_URL=${urlOf(name)}`,
      '--before',
      `${join(postgresBin, 'psql')} -X "$DATABASE_URL" -c "TRUNCATE results, done, jobs"`,
    ];
  }

  async function check(kind, trial, words = [], flags = [], urlOf = undefined) {
    const line = (name) => [`--${name}`, shellLine(worker(kind, name))];
    const service = ['--service', shellLine(worker(kind, ...words))];
    const forms = {
      listen: [[...service, '--idle', '500ms', '--time-limit', '5s'], worker(kind, 'submit')],
      backoff: [[...service, ...line('pending'), ...line('recover')], []],
    };
    const [own, command] = forms[kind] ?? [[], worker(kind, ...words)];
    return judged(
      'check',
      [...only(trial), '--strict', ...line('results'), ...(await storeFlags(kind, urlOf)), ...own, ...flags],
      command,
    );
  }

  test.for([
    [
      'postgres',
      'write-refused',
      /result-missing: The connection was cut before `DELETE FROM results` reached.* write-error-swallowed/,
    ],
    ['redis', 'write-refused', /result-missing: The connection was cut before `HSET \*`.* write-error-swallowed/],
    ['sqlite', 'disk-full', /result-missing: The disk filled up.* write-error-swallowed/],
    ['commit', 'write-unconfirmed', /result-duplicated: .*after `INSERT INTO results` was applied.* commit-repeated/],
    ['listen', 'store-down', /result-missing: .*while its work was submitted.* missed-notification/],
    ['append', 'disk-full', /result-missing: .*in the middle of a write.* torn-write/],
    ['marks', 'disk-full', /result-missing: The disk filled up.* write-error-swallowed/],
    ['lists', 'disk-full', /result-missing: The disk filled up/],
    ['files', 'disk-full', /result-missing: The disk filled up/],
    ['export', 'disk-full', /result-missing: The disk filled up/],
    ['flush', 'write-refused', /result-missing: .*"tx-2".* write-error-swallowed/],
    ['backoff', 'unauthorized', /result-missing: .* dropped-at-401/],
    ['backoff', 'outage', /result-missing: .* dropped-in-outage/],
    ['hidden', 'killed-at-every-write', /result-missing: The client was killed after `DO`.* done-before-stored/],
  ])('%s fails %s, and its twin passes', { repeats }, async ([kind, trial, story], { expect }) => {
    const [flawed, sound] = await Promise.all([check(kind, trial, ['flawed']), check(kind, trial)]);
    const [{ mistake, message, causeId } = {}] = flawed.last.findings;
    expect(`${mistake}: ${message} ${causeId} ${flawed.last.doubts}`).toMatch(story);
    expect([flawed.exitCode, sound.last.name, sound.notPassed]).toEqual([1, trial, {}]);
    expect(JSON.stringify([flawed, sound])).not.toContain('hunter2');
  });

  test('the page draws the failure, and the rerun line goes straight to its step', async (context) => {
    const page = join(folderFor(context), 'page.html');
    const onSocket = (name) => `postgresql://test@/${name}?host=${postgres.folder}&port=${postgres.port}`;
    const { last } = await check('postgres', 'write-refused', ['flawed'], ['--html', page], onSocket);
    context.expect(readFileSync(page, 'utf8')).toMatch(/event kill.*the connection was cut before/s);
    const again = await check('postgres', last.rerun.split(' ')[1], ['flawed']);
    context.expect([again.exitCode, again.last.writes.length]).toEqual([1, 1]);
  });

  test.for([
    ['past the relay', (name) => `host=127.0.0.1 port=${postgres.port} user=test dbname=${name}`, /past our relay/],
    [
      'that we cannot relay',
      (name) => `postgres://test@127.0.0.1:${postgres.port},127.0.0.1:${postgres.port}/${name}`,
      /several servers/,
    ],
  ])('a store %s makes the trial inconclusive, with the cure', async ([, urlOf, cure], { expect }) => {
    const { exitCode, last } = await check('postgres', 'write-refused', [], [], urlOf);
    expect([exitCode, last.doubts]).toEqual([3, [expect.stringMatching(cure)]]);
  });

  test('a full disk does not kill the tee that keeps a sound log', async ({ expect }) => {
    const line = `{ echo starting; ${shellLine(worker('sqlite'))} || touch failed; } 2>&1 | tee -a log; test $? -lt 128 || touch killed; ! rm failed`;
    const flags = [
      ...only('disk-full'),
      '--results',
      shellLine(worker('sqlite', 'results')),
      '--assert',
      'test ! -e $NORYO_SIM_STATE_DIR/killed',
    ];
    expect((await judged('check', flags, ['sh', '-c', `cd $NORYO_SIM_STATE_DIR; ${line}`])).notPassed).toEqual({});
  });

  test('a client that writes only before its first call gives a full disk no occasion', async ({ expect }) => {
    const line = `echo $$ > $NORYO_SIM_STATE_DIR/pid; exec ${shellLine([process.execPath, 'examples/clients/fetch.mjs'])}`;
    const { stdout } = await cli(['check', ...only('disk-full'), '--no-results', '--', 'sh', '-c', line]);
    expect(stdout).toMatch(/writes no file in the second half/);
  });

  test('the disk is mended though the write that failed was to a file with no name', async ({ expect }) => {
    const { notPassed, last } = await check('spools', 'disk-full');
    expect([last.name, notPassed]).toEqual(['disk-full', {}]);
  });

  test('a client whose writes cannot be made to fail does not pass a full disk', async ({ expect }) => {
    const { exitCode, last } = await check('unlimited', 'disk-full');
    expect([exitCode, last.doubts]).toEqual([3, [expect.stringContaining('none of its writes was seen to fail')]]);
  });

  test('a store that is not running is named', async ({ expect }) => {
    const stopped = await startRedis('x');
    await stopped.stop();
    const { stdout } = await cli([
      'check',
      '--env',
      `REDIS_URL=redis://127.0.0.1:${stopped.port}`,
      '--',
      ...worker('redis'),
    ]);
    expect(stdout).toMatch(/server in REDIS_URL takes no connection/);
  });
});
