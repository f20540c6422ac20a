import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Relay } from '../src/check/worker/relay/relay.ts';
import { storesIn } from '../src/check/worker/relay/store-url.ts';
import { packagePath } from '../src/package-root.ts';
import { startPostgres } from '../test/slow/crash/servers.ts';
import { inRounds, printMedians } from './rounds.ts';
import { scratchFolder } from './scratch.ts';
import { PLAIN_ENV } from './servers.ts';

const STATEMENTS = 2000;
const TIME_UPDATES = `
  const client = new (require('pg').Client)(process.argv[1]);
  client.connect().then(async () => {
    await client.query('CREATE TEMPORARY TABLE one AS SELECT 0 AS n');
    const startMs = performance.now();
    for (let n = 0; n < ${STATEMENTS}; n += 1) await client.query('UPDATE one SET n = $1', [n]);
    console.log(performance.now() - startMs);
    await client.end();
  })`;

export async function timeStore(): Promise<void> {
  const { port, stop } = await startPostgres();
  const origin = `postgres://test@127.0.0.1:${port}`;
  try {
    for (const times of [1, 10]) await timeSuite(origin, times);
    await timeRelay(`${origin}/postgres`);
  } finally {
    await stop();
  }
}

async function timeSuite(origin: string, times: number): Promise<void> {
  const folder = join(scratchFolder(), `store-${times}`);
  mkdirSync(folder);
  symlinkSync(process.env.RECIPE_NODE ?? process.execPath, join(folder, 'node'));
  const sample: { id: string }[] = JSON.parse(readFileSync(packagePath('examples/stacks/transactions.json'), 'utf8'));
  const rows = Array.from({ length: times }, (_, copy) => sample.map((row) => ({ ...row, id: `${row.id}-${copy}` })));
  writeFileSync(join(folder, 'rows.json'), JSON.stringify(rows.flat()));
  const variables = [
    `SERVER_URL=${origin}/postgres`,
    `DATABASE_URL=${origin}/noryo_check_{slot}`,
    `PATH=${folder}:${process.env.PATH}`,
  ];
  const args = [
    ...[packagePath('bin/noryo-sim.js'), 'check', '--config', packagePath('examples/stacks/pg-boss/check.yaml')],
    ...[
      '--suite',
      'store',
      '--jobs',
      '4',
      '--json',
      '--expect-units',
      `${4 * times}`,
      ...variables.flatMap((one) => ['--env', one]),
    ],
    ...['--', 'node', 'app.mjs', 'enqueue', join(folder, 'rows.json')],
  ];
  const { stdout, durationMs } = await execa(process.execPath, args, { env: PLAIN_ENV, extendEnv: false });
  const trials: { writes?: { tried: number }[] }[] = JSON.parse(stdout).trials;
  const tried = trials.flatMap(({ writes = [] }) => writes).reduce((sum, kind) => sum + kind.tried, 0);
  console.log(`  pg-boss, ${rows.flat().length} rows: ${(durationMs / 1000).toFixed(1)} s, ${tried} writes tried`);
}

async function timeRelay(url: string): Promise<void> {
  const [store] = storesIn({ url }).stores;
  if (!store) throw new Error('the URL is no store');
  const relay = await Relay.open(store, () => 'pass');
  const results = await inRounds({ direct: url, relayed: store.urlFor(relay.port) }, 7, async (target) => {
    const { stdout } = await execa(process.execPath, ['-e', TIME_UPDATES, target], { cwd: packagePath('.') });
    return (1000 * Number(stdout)) / STATEMENTS;
  });
  relay.close();
  printMedians(results, 'µs a statement');
}
