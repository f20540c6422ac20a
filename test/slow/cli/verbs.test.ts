import { expect, test } from 'vitest';
import { FAULT_NAMES } from '../../../src/simulator/faults/list.ts';
import { cli, scratchFile } from '../../support/cli.ts';
import { simulator } from '../../support/simulator.ts';

test('inject, advance and reset act on one workspace of a running simulator', async () => {
  const sim = await simulator();
  const mine = sim.workspace('mine');
  const verb = (...args) => cli([...args, '--url', sim.url, '--workspace', 'mine']);

  expect((await verb('inject', 'settled-500', 'slow-engine:delay=1ms,match.descriptor=*A, B*')).stdout).toContain(
    'armed settled-500 as rule_1',
  );
  expect(await mine.faults()).toMatchObject([
    { fault: 'settled-500' },
    { delay: '1ms', match: { descriptor: '*A, B*' } },
  ]);
  await sim.create({ key: 'k', credential: mine.apiKey });
  expect((await verb('advance', '25', 'hours')).stdout).toContain('(+25h)');
  expect(await mine.keys()).toMatchObject([{ leftMs: 0 }]);
  expect(await sim.faults()).toEqual([]);
  expect((await verb('reset')).exitCode).toBe(0);
  expect(await mine.keys()).toEqual([]);
});

test('inject arms nothing if one of its rules is bad', async () => {
  const sim = await simulator();
  expect(await cli(['inject', 'hang', 'hnag', '--url', sim.url])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"hang"'),
  });
  expect(await sim.faults()).toEqual([]);
});

test('a report on an empty workspace names one that has attempts', async () => {
  const sim = await simulator();
  await sim.create({ key: 'k', credential: sim.workspace('mine').apiKey });
  expect(await cli(['report', '--url', sim.url])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('--workspace mine'),
  });
});

test('a verb with no simulator to reach exits 2 and says where it looked', async () => {
  const sim = await simulator();
  await sim.close();
  expect(await cli(['reset', '--url', sim.url])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(sim.url),
  });
});

test('list has a line for each fault and scenario, and --json the same', async () => {
  const [text, json] = await Promise.all([cli(['list']), cli(['list', '--json'])]);
  const { faults, scenarios } = JSON.parse(json.stdout);
  expect([faults.map(({ name }) => name), scenarios.length]).toEqual([FAULT_NAMES, 30]);
  for (const { name } of [...faults, ...scenarios]) expect(text.stdout).toContain(`\n  ${name} `);
});

test('NO_COLOR turns colour off', async () => {
  const list = async (NO_COLOR) => (await cli(['workshop'], { env: { FORCE_COLOR: '1', NO_COLOR } })).stdout;
  expect([(await list('')).includes('\u001b['), (await list('1')).includes('\u001b[')]).toEqual([true, false]);
});

test('--help and --version exit 0', async () => {
  expect(await cli(['--help'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('workshop') });
  expect(await cli(['--version'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+$/) });
});

test('status, tail, release, disarm and save follow a running simulator', async (context) => {
  const sim = await simulator({ faults: ['hold', 'settled-500', 'hang'] });
  const verb = (...args) => cli([...args, '--url', sim.url]);
  const tail = verb('tail');
  context.onTestFinished(() => void tail.kill());
  let tailed = '';
  tail.stdout.on('data', (chunk) => {
    tailed += chunk;
  });
  const held = sim.create({ key: 'k1' });
  await sim.waitForAttempts(1);
  await sim.create({ key: 'k2' });
  expect((await verb('status')).stdout).toMatch(/2 attempts, 1 unit billed.*rule_1 +hold +fired 1, spent, holding 1/s);
  expect((await verb('release')).stdout).toBe('released 1 attempt');
  await held;
  await expect.poll(() => tailed.match(/(?<=key )\S+/g)?.sort(), { timeout: 60_000 }).toEqual(['k1', 'k2']);

  await verb('disarm', 'rule_3');
  expect(await sim.faults()).toHaveLength(2);
  const file = scratchFile('saved.yaml', 'mine');
  expect((await verb('save', file)).stderr).toContain('noryo-sim did not write it');
  expect((await verb('save', `${file}.json`)).exitCode).toBe(0);
  expect((await verb('disarm')).stdout).toBe('disarmed 0 rules in workspace default');
  expect((await cli(['run', `${file}.json`])).exitCode).toBe(0);
});

test('disarm removes a rule of every workspace for good, unless one is named', async () => {
  const sim = await simulator({ faults: ['hang'] });
  await cli(['disarm', '--url', sim.url, '--workspace', 'mine']);
  expect([await sim.workspace('mine').faults(), await sim.faults()]).toMatchObject([[], [{ fault: 'hang' }]]);
  expect((await cli(['disarm', '--url', sim.url])).stdout).toBe('disarmed 1 rule in workspace default');
  await sim.reset();
  expect(await sim.workspace('*').faults()).toEqual([]);
});
