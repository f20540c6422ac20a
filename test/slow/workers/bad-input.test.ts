import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli, folderFor, ROOT } from '../../support/cli.ts';
import { judged, MODEL, only } from '../check/support.ts';

vi.setConfig({ maxConcurrency: 3 });

const WORKER = ['--config', join(ROOT, 'examples/worker/batch.yaml')];
/** Reports are wrapped to the terminal. */
const textOf = ({ stdout, stderr }) => `${stdout}\n${stderr}`.replace(/\s+/g, ' ');

function configFile(context, config) {
  const file = join(folderFor(context), 'my check.json');
  writeFileSync(file, JSON.stringify(config, null, 2));
  return file;
}

test.concurrent('a service that never gets ready is inconclusive, with what it and --ready printed', async () => {
  const service = ['--service', 'printf "no %s\\n" database; sleep 60'];
  const ready = ['--ready', 'printf "port %s\\n" closed; exit 7'];
  const result = await cli(['check', '--time-limit', '2s', ...service, ...ready]);
  expect(result.exitCode).toBe(3);
  for (const part of ['--ready', 'no database', 'port closed']) expect(textOf(result)).toContain(part);
});

test.concurrent('a service that dies is reported with its output', async () => {
  const result = await cli(['check', '--service', 'printf "no %s\\n" database; exit 5']);
  expect(result.exitCode).toBe(3);
  expect(textOf(result)).toMatch(/service.*5.*no database/);
});

test.concurrent.each([
  ['fails', 'echo no such table >&2; exit 4', /the line exited 4.*no such table/],
  ['hangs', 'echo Password:; sleep 60', /had not ended after 8\.0s.*Password:/],
  ['prints nonsense', 'echo hello', /not JSON.*transactionId,merchant,revision.*hello/],
  ['prints without end', 'yes', /printed over 64 MiB/],
  ['prints nothing', 'true', /printed no row after happy-path/],
  ['prints other rows', 'echo transaction_id; echo other', /no row belongs.*"tx-1".*"other"/],
])('a --results line that %s exits 2 and says why', async (_title, line, message) => {
  const result = await cli(['check', '--time-limit', '8s', '--results', line, '--', ...MODEL]);
  expect(textOf(result)).toMatch(message);
  expect(result.exitCode).toBe(2);
});

test.concurrent('a --results line that fails only in a later trial makes it inconclusive', async (context) => {
  const results = `mkdir once && echo '{"transactionId":"tx-1"}'`;
  const flags = ['--cwd', folderFor(context), '--results', results, ...only('settled-500')];
  expect(await judged('check', flags, MODEL)).toMatchObject({
    exitCode: 3,
    last: { name: 'settled-500', doubts: [expect.stringMatching(/exited 1[\s\S]*mkdir/)] },
  });
});

test.concurrent('a misspelt field exits 2 with its line, and nothing is run', async (context) => {
  const file = configFile(context, { command: MODEL, reslts: 'true' });
  expect(await cli(['check', '--config', file])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('my check.json:6: unknown field "reslts". Did you mean "results"?'),
  });
});

test.concurrent("flags and a command win over the config, and --env adds to the file's", async (context) => {
  const file = configFile(context, { command: 'echo file', env: { A: 'file', B: 'file' } });
  const { last } = await judged('check', ['--config', file, '--env', 'B=flag'], ['sh', '-c', 'echo $A $B']);
  expect(last.output).toEqual(['file flag']);

  const report = await judged('check', [...WORKER, '--expect-units', '5'], []);
  expect(report).toMatchObject({ exitCode: 1, found: { 'happy-path': ['work-skipped'] } });
});

test.concurrent('the rerun line of a config runs just the trial that failed', async (context) => {
  const file = configFile(context, {
    command: 'node main.mjs client $TRAITS',
    cwd: join(ROOT, 'test/check/programs'),
    env: { TRAITS: 'new-key key-only' },
    scenario: ['contention', 'drop-response'],
  });
  const { stdout } = await cli(['check', '--config', file]);
  const [, rerun] = /rerun +(.*drop-response.*)/.exec(stdout);
  const again = await cli(['check', '--config', file, ...rerun.split(' ')]);
  expect(again.stdout).toMatch(/✗ drop-response[\s\S]*1 of\s2\strials\sfailed/);
});
