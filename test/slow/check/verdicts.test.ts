// Verdicts that rest on real processes or on the built command's text.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { cli, folderFor } from '../../support/cli.ts';
import { clientWith, judged, only, script, workerWith } from './support.ts';

vi.setConfig({ maxConcurrency: 3 });
const onLinux = test.skipIf(process.platform !== 'linux').concurrent;
const RESULTS = ['--results', shellLine(workerWith('results'))];

test.concurrent('a billed refresh that is recovered through a free create passes', async () => {
  const flags = ['--strict', ...RESULTS, ...only('killed-after-billing')];
  const { notPassed, last } = await judged('check', flags, workerWith('refresh key=memory reconciles'));
  expect({ notPassed, units: last.units }).toEqual({ notPassed: {}, units: 6 });
});

test.concurrent.for([
  ['skips-replays', 'engine-error', ['result-missing']],
  ['chunked drops-chunk', 'refusal', ['result-missing']],
  ['chunked', 'refusal', []],
  ['chunked', 'engine-error', []],
])('a worker with %s, beside a row that gets %s for good', async ([traits, fault, mistakes], context) => {
  const file = join(folderFor(context), 'poison.json');
  const faults = [
    { fault: 'settled-500', match: { transactionId: 'tx-1' } },
    { fault, times: 'always', match: { transactionId: 'tx-2' } },
  ];
  writeFileSync(file, JSON.stringify({ faults }));
  const { found, last } = await judged('check', [...RESULTS, ...only(file)], workerWith(traits));
  expect(found.poison ?? []).toEqual(mistakes);
  expect(last.verdict).toBe(mistakes.length > 0 ? 'fail' : 'pass');
  expect(last.findings.flatMap(({ rows }) => rows)).not.toContain('tx-2');
});

test.concurrent.each([
  ['requeues', { 'engine-error': ['billed-twice'] }],
  ['', {}],
])("a service's late call is seen until --idle has passed (%s)", async (trait, found) => {
  const service = ['--idle', '3s', '--service', shellLine(workerWith(`polls rows=1 ${trait}`))];
  expect((await judged('check', [...service, ...only('engine-error')], [])).found).toEqual(found);
});

onLinux('a kill that misses the caller proves nothing, and is not said to have hit', async () => {
  // The caller has left its parent and its group, and the command only waits for it.
  const detached = `d="$NORYO_SIM_STATE_DIR"; mkdir "$d/on" 2>/dev/null && (setsid sh -c '${shellLine(clientWith('pause=500'))}; touch "$0/done"' "$d" >/dev/null 2>&1 &); until [ -e "$d/done" ]; do sleep 0.05; done`;
  const trials = only('killed-in-backoff', 'killed-after-answer', 'killed-after-billing');
  const { stdout, exitCode } = await cli(['check', '--verbose', '--no-results', ...trials, '--', 'sh', '-c', detached]);
  expect(stdout.match(/^ {2}\? killed.*inconclusive/gm)).toHaveLength(3);
  expect(stdout).toContain('The kill did not reach');
  expect({ exitCode, claimsIt: stdout.includes('got SIGKILL') }).toEqual({ exitCode: 3, claimsIt: false });
});

test.concurrent('a stall of ours does not hide a 400', async () => {
  const source = `fetch(process.env.NORYO_BASE_URL + '/merchant/v1/enrichments', { method: 'POST', headers: { 'Idempotency-Key': 'k' }, body: '{}' }).then(() => process.exit(1))`;
  const running = cli(['check', '--', ...script(source)]);
  while (running.exitCode === null) {
    running.kill('SIGSTOP');
    await sleep(900);
    running.kill('SIGCONT');
    await sleep(250);
  }
  expect(await running).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/400\s+invalid_request/) });
});

test.concurrent.each([
  ['one row of three', `echo transaction_id,revision; echo tx-0,1`, /"tx-1", "tx-2"/],
  ['no column to compare', `printf 'transaction_id,Merchant Name\\ntx-0,a\\ntx-1,b\\ntx-2,c\\n'`, /no column/],
])('results with %s are inconclusive until they are allowed', async (_title, line, message) => {
  const run = (...flags) => judged('check', [...flags, '--results', line, ...only('happy-path')], workerWith(''));
  const [lenient, allowed] = await Promise.all([run(), run('--allow', 'results-incomplete')]);
  expect([lenient.exitCode, allowed.exitCode, lenient.last.answers.storedTruly]).toEqual([3, 0, 'unknown']);
  expect(lenient.finding('results-incomplete').message).toMatch(message);
});
