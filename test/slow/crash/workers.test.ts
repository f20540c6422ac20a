// Each flawed worker beside its sound twin, as real processes. WORKER_ROUNDS repeats them, to see that no verdict is luck.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { findStrace } from '../../../src/check/worker/trace/strace.ts';
import { folderFor } from '../../support/cli.ts';
import { judged, only, workerWith } from '../check/support.ts';
import { PYTHON, postgresBin, startPostgres, startRedis, works } from './servers.ts';

vi.setConfig({ maxConcurrency: 2, testTimeout: 400_000, hookTimeout: 120_000 });
const repeats = Number(process.env.WORKER_ROUNDS ?? 1) - 1;
const SECRET = 'hunter2-secret';
const programs = (name) => join(import.meta.dirname, 'programs', name);
const python = (kind) => (words) => [PYTHON, programs('worker.py'), kind, ...words];
const node =
  (flaw, traits = '') =>
  (words) =>
    workerWith(`${traits} ${words.join(' ').replace('flawed', flaw).replace('service', 'polls')}`);
const canTrace = (await findStrace()).path !== undefined && (await works(PYTHON, '-V'));

/** Runs the flawed worker and its twin. The first must fail with this story, and the second must pass. */
async function expectCaught(
  context,
  make,
  story,
  { trial = 'killed-at-every-write', form = 'command', flags = () => [], results } = {},
) {
  const folder = folderFor(context);
  async function run(...words) {
    const client = form === 'service' ? ['--idle', '500ms', '--service', shellLine(make([...words, 'service']))] : [];
    const files = ['--html', join(folder, 'page.html'), '--markdown', join(folder, 'page.md')];
    const given = [
      '--strict',
      '--jobs',
      '2',
      '--time-limit',
      '8s',
      '--results',
      results ?? shellLine(make(['results'])),
    ];
    const report = await judged(
      'check',
      [...only(trial), ...given, ...client, ...files, ...(await flags())],
      form === 'service' ? [] : make(words),
    );
    const told = [
      JSON.stringify(report.trials.map(({ rerun: _, ...rest }) => rest)),
      ...['html', 'md'].map((kind) => readFileSync(join(folder, `page.${kind}`))),
    ];
    context.expect(told.join()).not.toMatch(/hunter2/);
    return report;
  }
  const { last, exitCode } = await run('flawed');
  const [shown] = last.findings;
  context
    .expect(`${last.name} ${exitCode} ${shown?.mistake}: ${shown?.message} ${shown?.causeId} ${last.doubts}`)
    .toMatch(new RegExp(`^${trial} 1 ${story.source}`));
  const sound = await run();
  context.expect([sound.last.name, sound.notPassed]).toEqual([trial, {}]);
}

describe.runIf(canTrace).concurrent('files and SQLite', () => {
  test.for([
    [
      'append',
      'command',
      /result-duplicated: .*killed after writing to `out.jsonl`, before truncating `cursor.new`.*stored-before-done/,
    ],
    [
      'in-place',
      'command',
      /result-missing: .*killed after truncating `state.json`, before writing to `state.json`.*rewritten-in-place/,
    ],
    [
      'delete',
      'command',
      /result-missing: .*after SQLite commit 3 to `jobs.db`, before SQLite commit 4.*taken-before-done/,
    ],
    ['wal', 'command', /result-missing: .*after SQLite commit \d to `jobs.db`.*taken-before-done/],
    ['truncate', 'service', /result-missing: .*after SQLite commit 3 to `jobs.db`.*taken-before-done/],
  ])('Python: %s, as a %s', { repeats }, ([kind, form, story], context) =>
    expectCaught(context, python(kind), story, { form }),
  );

  test('holding it at each write does not use up the time limit of a worker that logs to a file', async ({
    expect,
  }) => {
    const flags = [
      ...only('killed-at-every-write'),
      '--jobs',
      '4',
      '--results',
      shellLine(python('chatty')(['results'])),
    ];
    const { notPassed, last } = await judged('check', flags, python('chatty')([]));
    expect(notPassed).toEqual({});
    expect(last.writes.find(({ steps }) => steps === 12_000).tried).toBeGreaterThan(2);
  });

  test('Node', { repeats }, (context) =>
    expectCaught(context, node('acks-first', 'rows=2'), /result-missing: .*after renaming a file to `done-tx-0`/),
  );
});

describe
  .runIf(canTrace && (await works('go', 'version')) && (await works('javac', '-version')))
  .concurrent('Go and Java', () => {
    let built = '';
    beforeAll(async () => {
      built = mkdtempSync(join(tmpdir(), 'noryo-sim-built-'));
      await execa('go', ['build', '-o', join(built, 'worker'), programs('worker.go')]);
      await execa('javac', ['-d', built, programs('Worker.java')]);
    });
    afterAll(() => rmSync(built, { recursive: true }));
    const commands = {
      Go: (words) => [join(built, 'worker'), ...words],
      Java: (words) => ['java', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', built, 'Worker', ...words],
    };
    const results = 'cat "$NORYO_SIM_STATE_DIR"/*.row 2>/dev/null; true';

    test.for([
      ['Go', 'service'],
      ['Java', 'command'],
    ])('%s, as a %s', { repeats }, ([name, form], context) =>
      // Any write from the cursor's to the row's does the harm, and a busy machine decides which is the last.
      expectCaught(context, commands[name], /result-missing: .*killed after .*done-before-stored/, { form, results }),
    );
  });

describe
  .runIf(canTrace && postgresBin && (await works(PYTHON, '-c', 'import psycopg2')))
  .concurrent('PostgreSQL', () => {
    let [server, count] = [null, 0];
    beforeAll(async () => {
      server = await startPostgres();
    });
    afterAll(() => server.stop());
    const SCHEMA = `DROP TABLE IF EXISTS checkpoint, results; CREATE TABLE results (transaction_id text PRIMARY KEY, merchant text, note text);
    CREATE TABLE checkpoint AS SELECT 0 AS position, '' AS note`;
    const NAMED =
      /result-missing: .*killed after `COMMIT` of `UPDATE checkpoint`, before `INSERT INTO results`.*done-before-stored/;

    test.for([
      ['TCP', 'command', () => 'host=127.0.0.1 sslmode=disable', NAMED],
      ['a local socket', 'service', () => `host=${server.folder}`, NAMED],
      [
        'TLS',
        'command',
        () => 'host=127.0.0.1 sslmode=require',
        /result-missing: .*after encrypted write \d+ to port \d+, before encrypted write/,
      ],
    ])('over %s, as a %s', { repeats }, ([, form, where, story], context) => {
      async function flags() {
        const [psql, name] = [join(postgresBin, 'psql'), `db${++count}`];
        const url = `${where()} port=${server.port} user=test dbname=`;
        await execa(psql, [`${url}postgres`, '-c', `CREATE DATABASE ${name}`]);
        return [
          '--env',
          `DATABASE_URL=${url}${name}`,
          '--before',
          shellLine([psql, '-q', url + name, '-c', SCHEMA.replace(/\s+/g, ' ')]),
        ];
      }
      return expectCaught(context, python('postgres'), story, { form, flags });
    });
  });

describe
  .runIf(canTrace && (await works('redis-server', '--version')) && (await works(PYTHON, '-c', 'import redis')))
  .concurrent('Redis', () => {
    let [server, count] = [null, 0];
    beforeAll(async () => {
      server = await startRedis(SECRET);
      process.env.REDISCLI_AUTH = SECRET;
    });
    afterAll(() => server.stop());

    test.for(['command', 'service'])('as a %s', { repeats }, (form, context) => {
      function flags() {
        const cli = `redis-cli -p ${server.port} -n ${++count}`;
        const url = `redis://:${SECRET}@127.0.0.1:${server.port}/${count}`;
        return ['--env', `REDIS_URL=${url}`, '--before', `${cli} flushdb && ${cli} rpush queue 0 1 2`];
      }
      return expectCaught(
        context,
        python('redis'),
        /result-missing: .*killed after `LPOP \*`, before `HSET \*`.*done-before-stored/,
        { form, flags },
      );
    });
  });

describe.runIf(process.platform === 'linux').concurrent('the trials that strike whoever made a call', () => {
  test.for(['command', 'service'])('a pool, as a %s', { repeats }, (form, context) =>
    expectCaught(context, python('pool'), /result-missing: .*child-forgotten/, {
      form,
      trial: 'killed-alone',
    }),
  );

  test.for(['command', 'service'])('a paused copy, as a %s', { repeats }, (form, context) =>
    expectCaught(context, node('replays-over', 'refresh lease'), /result-stale: .*holds revision 1.*unfenced-write/, {
      form,
      trial: 'paused-replica',
    }),
  );

  test('fuzz kills a child of a pool alone, and saves that', async (context) => {
    const flags = [
      '--suite',
      'recovery',
      '--exhaustive',
      '--depth',
      '1',
      '--jobs',
      '4',
      '--out',
      join(folderFor(context), 'found.yaml'),
    ];
    const results = ['--results', shellLine(workerWith('results'))];
    const parent = `${shellLine(workerWith('rows=1'))}; [ $? != 1 ]`;
    const { script } = await judged('fuzz', [...flags, ...results], ['sh', '-c', parent]);
    expect(script).toEqual([{ fault: 'kill', alone: true }]);
  });
});
