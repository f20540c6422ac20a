import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadWire } from '../../src/simulator/scenario/load-wire.ts';
import { checked, client, fuzzed, inProcess, worker } from '../check/in-process.ts';
import { ROOT } from '../support/cli.ts';

const wireOf = (name) => loadWire(join(ROOT, `test/fixtures/wires/${name}.yaml`));
const SHAPES = ['nested', 'by-transaction'];

/** A process whose code throws exits 1. */
function shaped(traits) {
  const { command, results } = worker(`refresh ${traits}`);
  const start = (launch) => {
    const running = command.start(launch);
    return { ...running, exited: running.exited.catch(() => 1) };
  };
  return { command: { start }, results };
}

test.concurrent.each(SHAPES)('with its wire, a %s client passes, and its flawed twins fail', async (name) => {
  const run = (traits, trials) =>
    checked(trials, { ...shaped(`shape=${name} ${traits}`), wire: wireOf(name), strict: true });
  expect((await run('', 'recovery settled-500 cut-body html-200')).notPassed).toEqual({});
  expect((await run('refresh-key=memory', 'killed-after-billing')).found).toEqual({
    'killed-after-billing': ['billed-twice'],
  });
  expect((await run('stores-empty', 'empty-refresh')).found).toEqual({ 'empty-refresh': ['result-wrong'] });
});

test.concurrent('fuzz searches through a wire', async () => {
  const search = (traits) =>
    fuzzed({ ...shaped(`shape=nested rows=1 ${traits}`), wire: wireOf('nested'), depth: 1, jobs: 16 });
  expect([(await search('')).verdict, (await search('new-key')).verdict]).toEqual(['pass', 'fail']);
});

test.concurrent.each([
  [
    'nested',
    /tripped on the shape of the answer\. We sent 200 with:\n\{"id":"enr_.*"units":1\}\nThat shape is a guess\. Run noryo-sim wire/,
  ],
  [
    'by-transaction',
    /^POST \/merchant\/v1\/transactions\/tx-0\/refresh got a 404\. It looks like a refresh.*guess\. Run noryo-sim wire/s,
  ],
])('without its wire, a %s client is led to it', async (name, note) => {
  expect(await checked('basic', shaped(`shape=${name}`))).toMatchObject({
    verdict: 'fail',
    last: { name: 'happy-path', notes: expect.arrayContaining([expect.stringMatching(note)]) },
  });
});

test.concurrent('so is one that exits 0 and stores nothing', async () => {
  const results = inProcess(({ log }) => log('transactionId,merchant\ntx-0,', 'stdout') ?? 0);
  expect((await checked('basic', { ...worker(), results })).error).toMatch(
    /hold no id, merchant or revision.*noryo-sim wire/s,
  );
});

test.concurrent('with the wrong wire it is told to look there, and a client that fails for its own reasons is told nothing', async () => {
  const wrong = await checked('basic', { ...shaped('shape=nested'), wire: wireOf('by-transaction') });
  expect(wrong.last.notes[0]).toMatch(/"label".*See that the --wire file has all/s);
  expect(await checked('basic', { ...client('key-only'), strict: true })).toMatchObject({
    verdict: 'fail',
    last: { notes: [] },
  });
});

test.concurrent.each([
  ['/v2/tx/a%2F1:redo', 'inconclusive', /looks like a refresh/],
  ['/v2/metrics', 'pass', /may be a refresh/],
])('a client that shrugs off a 404 from %s is told of it, and its verdict is %s', async (path, verdict, note) => {
  const command = inProcess(async ({ env, post }) => {
    const call = { headers: { 'Idempotency-Key': 'k' }, body: '{"descriptor":"LIDL","external_transaction_id":"a/1"}' };
    for (const route of ['/merchant/v1/enrichments', path]) await post(env.NORYO_BASE_URL + route, call);
    return 0;
  });
  const { last } = await checked('happy-path', { command });
  expect([last.verdict, last.notes[0]]).toEqual([verdict, expect.stringMatching(note)]);
  expect(last.notes[0]).toContain(path);
});

test.concurrent('an assertion that fails is not blamed on the shape', async () => {
  const { last } = await checked('happy-path', {
    ...client(),
    assertions: [inProcess(() => 1)],
  });
  expect([last.verdict, last.notes.join()]).toEqual(['fail', expect.not.stringContaining('wire')]);
});
