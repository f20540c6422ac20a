// The apps in examples/stacks, against servers of the tests' own. WORKER_ROUNDS repeats each, and RECIPE_SUITE=all runs every trial.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { processesWith } from '../../../src/check/worker/process-table.ts';
import { summarised } from '../../check/in-process.ts';
import { cli, folderFor, ROOT } from '../../support/cli.ts';
import { only } from '../check/support.ts';
import { PYTHON, postgresBin, startPostgres, startRedis, works } from '../crash/servers.ts';

vi.setConfig({ testTimeout: 900_000 });

const inTurn = { concurrent: false, repeats: Number(process.env.WORKER_ROUNDS ?? 1) - 1 };
/** pg-boss needs Node 22.12, which .ci/run names here. */
const NODE = process.env.RECIPE_NODE ?? process.execPath;
const hasNewNode = await works(NODE, '-e', 'process.exit(Number(parseInt(process.versions.node) < 22))');
const hasRedis = await works('redis-server', '--version');
const RANDOM_KEY = {
  python: ['celery/tasks.py', 'f"refresh-{name}-{reason}"', 'str(random.random())'],
  node: ['noryo.mjs', /`refresh-.*?`/, 'String(Math.random())'],
};

/** Checks a copy of a recipe, with one edit or none, and sees that it leaves no process and no data. */
async function checkRecipe(context, name, server, flags, [file, from, to] = []) {
  const folder = folderFor(context);
  cpSync(join(ROOT, 'examples/stacks'), folder, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  mkdirSync(join(folder, 'bin'));
  symlinkSync(PYTHON, join(folder, 'bin/python3'));
  symlinkSync(NODE, join(folder, 'bin/node'));
  if (file) {
    const source = readFileSync(join(folder, file), 'utf8');
    context.expect(source).toMatch(from);
    writeFileSync(join(folder, file), source.replace(from, to));
  }
  const variables = [...server.variables, `PATH=${folder}/bin:${process.env.PATH}`, `RECIPE=${folder}`];
  const config = ['--config', join(folder, name, 'check.yaml'), ...variables.flatMap((one) => ['--env', one])];
  const { stdout, stderr, exitCode } = await cli(['check', '--json', '--jobs', '2', ...config, ...flags]);
  const leftovers = { stderr, processes: processesWith(`RECIPE=${folder}`), data: await server.contents() };
  context.expect(leftovers).toEqual({ stderr: '', processes: [], data: '' });
  return { ...summarised(JSON.parse(stdout)), exitCode };
}

async function redis() {
  const { port, stop } = await startRedis('secret');
  const url = `redis://default:secret@127.0.0.1:${port}`;
  const ask = async (...words) => (await execa('redis-cli', ['-u', url, ...words])).stdout;
  // Another app's data, under the names that the recipes' own keys end in.
  await ask('mset', 'results', '1', 'celery', '2');
  const contents = async () => `${(await ask('keys', '*')).split('\n').sort()};`.replace(/^celery,results;$/, '');
  return { stop, contents, variables: [`REDIS_URL=${url}`] };
}

async function postgres() {
  const { port, stop } = await startPostgres();
  const url = `postgres://test@127.0.0.1:${port}`;
  const databases = "SELECT datname FROM pg_database WHERE datname LIKE 'noryo%'";
  return {
    stop,
    contents: async () => (await execa('psql', [`${url}/postgres`, '-Atc', databases])).stdout,
    variables: [`SERVER_URL=${url}/postgres`, `DATABASE_URL=${url}/noryo_check_{slot}`],
  };
}

const RECIPES = [
  {
    name: 'celery',
    own: 'killed-late killed-alone long-wait',
    start: redis,
    canRun: hasRedis && (await works(PYTHON, '-c', 'import celery, redis, requests')),
    flaws: [
      [
        'without acks_late',
        'killed-late',
        /taken-before-done/,
        ['celery/tasks.py', 'acks_late = True', 'acks_late = False'],
      ],
      [
        'without task_reject_on_worker_lost',
        'killed-alone',
        /child-forgotten/,
        ['celery/tasks.py', 'lost = True', 'lost = False'],
      ],
      ['with a random refresh key', 'refresh-blackout-then-rerun', /^billed-twice/, RANDOM_KEY.python],
    ],
  },
  {
    name: 'bullmq',
    own: 'two-replicas outage',
    start: redis,
    canRun: hasRedis,
    flaws: [
      ['with a random refresh key', 'killed-after-billing', /^billed-twice.*key-in-memory/, RANDOM_KEY.node],
      [
        'with a web service that answers first',
        'killed-at-every-write',
        /The web service was killed after .*accepted-before-stored/,
        ['bullmq/web.mjs', /( {2}await queue.*\n)(.*202.*\n)/, '$2$1'],
      ],
    ],
  },
  {
    name: 'pg-boss',
    own: 'two-replicas write-unconfirmed',
    start: postgres,
    canRun: postgresBin !== null && hasNewNode,
    flaws: [
      ['with a random refresh key', 'killed-after-billing', /^billed-twice.*key-in-memory/, RANDOM_KEY.node],
      ['with a random refresh key', 'two-replicas', /^billed-twice.*submitted-twice/, RANDOM_KEY.node],
    ],
  },
];

// A recipe's tests share its server, so only the recipes run side by side.
describe.concurrent.each(RECIPES)('$name', ({ name, start, canRun, own, flaws }) => {
  let server = null;
  beforeAll(async () => {
    if (canRun) server = await start();
  });
  afterAll(() => server?.stop());

  test.runIf(canRun)('the recipe passes', inTurn, async (context) => {
    const { RECIPE_SUITE: suite } = process.env;
    const choice = suite
      ? ['--suite', suite]
      : only(...own.split(' '), 'killed-after-billing', 'unauthorized', 'store-down');
    const { notPassed, warned, exitCode, trials } = await checkRecipe(context, name, server, [...choice, '--strict']);
    context.expect({ notPassed, warned, exitCode }).toEqual({ notPassed: {}, warned: {}, exitCode: 0 });
    context.expect(trials.length).toBeGreaterThan(suite === 'all' ? 40 : 1);
  });

  test.runIf(canRun).for(flaws)('%s, it fails %s', inTurn, async ([, names, story, edit], context) => {
    const { trials, exitCode } = await checkRecipe(context, name, server, only(...names.split(' ')), edit);
    const failed = trials.filter(({ verdict }) => verdict === 'fail');
    context.expect(exitCode).toBe(1);
    for (const trial of failed) {
      const { mistake, message, causeId } = trial.findings[0] ?? {};
      context.expect(names.split(' ')).toContain(trial.name);
      context.expect(`${mistake}: ${message} ${causeId}`).toMatch(story);
    }
  });
});
