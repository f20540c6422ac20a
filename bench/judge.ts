import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { parseResults } from '../src/check/results/parse-results.ts';
import { checkClient } from '../src/library/index.ts';
import { CREATE_PATH } from '../src/noryo/contract/call.ts';
import { DEFAULT_SCOPE } from '../src/noryo/contract/credential.ts';
import { packagePath } from '../src/package-root.ts';
import { Controls } from '../src/server/control/controls.ts';
import type { Channel } from '../src/simulator/channel.ts';
import { parseRule } from '../src/simulator/faults/parse-rule.ts';
import { Simulation } from '../src/simulator/simulation.ts';
import { startRedis } from '../test/slow/crash/servers.ts';
import { builtRelease } from './release.ts';
import { inRounds, printMedians, printRatio, spread } from './rounds.ts';
import { scratchFolder } from './scratch.ts';
import { PLAIN_ENV } from './servers.ts';

const SIZES = [10_000, 40_000];
const REPEATS = 9;

interface Shape {
  rules: string[];
  call(index: number): { key: string; body: object };
}

const row = (index: number) => ({ descriptor: `SHOP ${index}`, external_transaction_id: `tx-${index}` });
const half = (index: number): number => index >> 1;

const SHAPES: Record<string, Shape> = {
  'a sound client, one retry each': {
    rules: ['settled-500:per=operation'],
    call: (index) => ({ key: `k${half(index)}`, body: row(half(index)) }),
  },
  'one operation': { rules: ['contention:times=always'], call: () => ({ key: 'k', body: row(0) }) },
  'one input, a new key each time': {
    rules: ['settled-500:times=always'],
    call: (index) => ({ key: `k${index}`, body: { descriptor: 'SHOP' } }),
  },
  'one key for every row': { rules: [], call: (index) => ({ key: 'k', body: row(index) }) },
  'no attempt retried': {
    rules: ['settled-500:times=always'],
    call: (index) => ({ key: `k${index}`, body: row(index) }),
  },
  'every retry with a changed body': {
    rules: ['settled-500:per=operation'],
    call: (index) => ({ key: `k${half(index)}`, body: { ...row(half(index)), sent_at: index } }),
  },
};

/** Fills a journal through the real simulation, with no socket. */
async function journalOf({ rules, call }: Shape, size: number): Promise<Simulation> {
  const simulation = new Simulation({ seed: 1, faults: rules.map(parseRule), settings: { journalLimit: size } });
  const channel: Channel = {
    deliver: (outcome) =>
      outcome.kind === 'problem'
        ? { status: outcome.status, body: '', retryAfterMs: outcome.retryAfter?.ms ?? null }
        : { status: 200, body: outcome.body, retryAfterMs: null },
    trickle() {
      throw new Error('no shape has a rule that trickles');
    },
    close() {},
    onClosed() {},
  };
  for (let index = 0; index < size; index += 1) {
    const { key, body } = call(index);
    const finished = new Promise((resolve) => simulation.events.once('finished', resolve));
    const fixed = { path: CREATE_PATH, enrichmentId: null, scope: DEFAULT_SCOPE, hasValidCredential: true };
    simulation.receive({ ...fixed, requestId: `req_${index}`, key, bytes: Buffer.from(JSON.stringify(body)) }, channel);
    await finished;
  }
  return simulation;
}

export async function timeReports(): Promise<void> {
  const table = [];
  for (const [shape, definition] of Object.entries(SHAPES)) {
    for (const attempts of SIZES) {
      const simulation = await journalOf(definition, attempts);
      const controls = new Controls(simulation, DEFAULT_SCOPE.workspace);
      let findings = 0;
      const times = Array.from({ length: REPEATS }, () => {
        const startMs = performance.now();
        findings = controls.report().findings.length;
        return Math.round(performance.now() - startMs);
      });
      const median = times.toSorted((one, other) => one - other)[REPEATS >> 1];
      table.push({ shape, attempts, findings, 'first ms': times[0], 'median ms': median });
      simulation.close();
    }
  }
  console.table(table);
}

const MODEL_CLIENT = ['--', process.execPath, packagePath('examples/clients/fetch.mjs')];
const RECOVERY = ['--suite', 'recovery'];
const worker = (form: string): string[] => ['--config', packagePath(`examples/worker/${form}.yaml`)];

/** The arguments of each run. One that does not pass ends the benchmark. */
function checkRuns(scratch: string): Record<string, string[]> {
  const exhaustive = ['--exhaustive', '--depth', '2', '--out', join(scratch, 'failure.yaml')];
  return {
    'model client, basic, --jobs 1': ['check', '--suite', 'basic', '--jobs', '1', ...MODEL_CLIENT],
    'model client, basic, --jobs 4': ['check', '--suite', 'basic', '--jobs', '4', ...MODEL_CLIENT],
    'model client, all, --jobs 4': ['check', '--no-results', '--jobs', '4', ...MODEL_CLIENT],
    'model client, exhaustive to depth 2, --jobs 4': ['fuzz', ...exhaustive, '--jobs', '4', ...MODEL_CLIENT],
    'worker as a command, recovery, --jobs 1': ['check', ...worker('batch'), ...RECOVERY, '--jobs', '1'],
    'worker as a command, recovery, --jobs 4': ['check', ...worker('batch'), ...RECOVERY, '--jobs', '4'],
    'worker as a command, crash, --jobs 4': ['check', ...worker('batch'), '--suite', 'crash', '--jobs', '4'],
  };
}

async function timeCommand(name: string, args: string[], exitCode = 0): Promise<void> {
  const options = { env: PLAIN_ENV, extendEnv: false, reject: false };
  const ran = await execa(process.execPath, [packagePath('bin/noryo-sim.js'), ...args], options);
  if (ran.exitCode !== exitCode) throw new Error(`${name} exited ${ran.exitCode}:\n${ran.stdout}${ran.stderr}`);
  console.log(`  ${name}: ${(ran.durationMs / 1000).toFixed(1)} s`);
}

export async function timeChecks(): Promise<void> {
  for (const [name, args] of Object.entries(checkRuns(scratchFolder()))) await timeCommand(name, args);
}

/** Every suite on the model batch, by the latest release, and by this version with and without the trials that the release lacks. */
export async function checkAgainstRelease(): Promise<void> {
  const args = ['bin/noryo-sim.js', 'check', '--config', 'examples/worker/batch.yaml', '--suite', 'all', '--jobs', '4'];
  const versions = {
    now: { cwd: packagePath('.'), flags: [] },
    'now, same trials': {
      cwd: packagePath('.'),
      flags: ['--skip', 'one-stuck,partial-refresh,throttled,killed-late,unauthorized,disk-full'],
    },
    release: { cwd: await builtRelease(), flags: [] },
  };
  const results = await inRounds(versions, 3, async ({ cwd, flags }) => {
    const { durationMs } = await execa(process.execPath, [...args, ...flags], {
      cwd,
      env: PLAIN_ENV,
      extendEnv: false,
    });
    return durationMs;
  });
  printMedians(results, 'ms');
  printRatio(results, 'now', 'release');
  printRatio(results, 'now, same trials', 'release');
}

/** The first run, which is watched, with the guard and without. */
export async function guardCost(): Promise<void> {
  const results = await inRounds({ guarded: [], unguarded: ['--reach', 'any'] }, 7, async (flags) => {
    const args = [packagePath('bin/noryo-sim.js'), 'check', ...worker('batch'), '--scenario', 'happy-path', ...flags];
    return (await execa(process.execPath, args, { env: PLAIN_ENV, extendEnv: false })).durationMs;
  });
  printMedians(results, 'ms');
}

/** What `testClient` runs, on the example's function. */
export async function timeFunction(): Promise<void> {
  const { coffee, enrich } = await import(packagePath('examples/testing/enrich.cjs')).then((module) => module.default);
  const results = await inRounds({ checkClient }, 3, async (check) => {
    const startMs = performance.now();
    await check((context) => enrich(context, coffee));
    return performance.now() - startMs;
  });
  printMedians(results, 'ms');
}

/** Needs redis-server, and a `python3` that has what the Celery recipe needs. */
export async function timeStacks(): Promise<void> {
  await timeCommand('worker as a service with pending, recovery, --jobs 4', [
    'check',
    ...worker('queue'),
    ...RECOVERY,
    '--jobs',
    '4',
  ]);
  const { port, stop } = await startRedis('bench');
  const flags = ['--env', `REDIS_URL=redis://default:bench@127.0.0.1:${port}`, '--jobs', '4'];
  const scratch = scratchFolder();
  cpSync(packagePath('examples/stacks'), scratch, { recursive: true });
  const celery = ['check', '--config', join(scratch, 'celery/check.yaml'), ...flags];
  try {
    await timeCommand('Celery recipe, recovery, --jobs 4', [...celery, ...RECOVERY]);
    const tasks = join(scratch, 'celery/tasks.py');
    writeFileSync(tasks, readFileSync(tasks, 'utf8').replace('acks_late = True', 'acks_late = False'));
    // The recipe's own line, and then the time if it printed 0.
    const { pending } = parse(readFileSync(join(scratch, 'celery/check.yaml'), 'utf8'));
    const lines = [
      '--pending',
      `n=$(${pending}); [ $n = 0 ] && date +%s%3N >> zeros || rm -f zeros; echo $n`,
      '--before',
      'rm -f zeros',
    ];
    await timeCommand('the same without acks_late, one kill', [...celery, ...lines, '--scenario', 'killed-late'], 1);
    const emptiedMs = Number.parseInt(readFileSync(join(scratch, 'celery/zeros'), 'utf8'), 10);
    console.log(`  from the first count of 0 to the exit: ${((Date.now() - emptiedMs) / 1000).toFixed(1)} s`);
  } finally {
    await stop();
  }
}

const RESULT_COUNTS = [100_000, 200_000];
const RESULT_FORMATS: Record<string, (rows: object[]) => string> = {
  CSV: (rows) => [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].join('\n'),
  JSON: (rows) => JSON.stringify(rows),
  'JSON lines': (rows) => rows.map((one) => JSON.stringify(one)).join('\n'),
};

/** From the bytes that `--results` printed to rows. */
export function timeResults(): void {
  for (const [format, print] of Object.entries(RESULT_FORMATS)) {
    for (const count of RESULT_COUNTS) {
      const stored = (index: number) => ({ ...row(index), id: `enr_${index}`, merchant: 'Monoprix', revision: 1 });
      const bytes = Buffer.from(print(Array.from({ length: count }, (_, index) => stored(index))));
      const times = Array.from({ length: REPEATS }, () => {
        const startMs = performance.now();
        const { length } = parseResults(bytes);
        if (length !== count) throw new Error(`read ${length} of ${count} rows`);
        return performance.now() - startMs;
      });
      console.log(`  ${format}, ${count} rows: ${spread(times, 0)} ms`);
    }
  }
}
