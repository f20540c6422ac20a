import { expect, test } from 'vitest';
import { formatRule } from '../../../src/simulator/faults/rule.ts';
import { checked, client, fuzzed } from '../../check/in-process.ts';

// One at a time: a client that runs short of CPU times out, which is one more fault than the script has.
test.each([
  ['a key that changes on the third attempt', 'key-only attempts=5', 'third-key', 2],
  ['the same, on the last attempt', 'key-only attempts=3', 'third-key', 2],
  ['the same, in a concurrent batch', 'key-only rows=6 lanes=6 state', 'third-key', 2],
  ['one count of retries for the whole batch', 'rows=6 restart', 'shared-count', 4],
])('%s is found, shrunk and replayed, and its twin passes the script', async (_title, twin, flaw, length) => {
  const flawed = client(`${twin.replace(' restart', '')} ${flaw}`);
  const report = await fuzzed({ ...flawed, jobs: 4 });
  expect(report).toMatchObject({ verdict: 'fail', script: { length } });
  const script = report.script.map(formatRule);
  expect((await checked(script, flawed)).found.own).toEqual(report.found[report.last.name]);
  expect((await checked(script, client(twin))).verdict).toBe('pass');
});

// A client whose refresh keys die with it does pay again when it is run again after giving up.
const ON_RERUN = ['outage', 'blackout'].map((trial) => ({ mistake: 'billed-twice', trial }));

test.each([
  ['rows=3 refresh=if-fresh', 4, ON_RERUN],
  ['attempts=6 wire-attempts=2', 6, []],
  ['rows=3 identical', 4, []],
])('a sound retry loop with %s is cleared', async (traits, budget, allowIn) => {
  const report = await fuzzed({ ...client(traits), allowIn, jobs: 8, runs: 30, suites: ['network'] });
  expect(report).toMatchObject({ verdict: 'pass', runs: 30, budget, script: null, explored: null });
});

test('a bug that needs two faults is cleared at depth 1 and found at depth 2, on any seed', async () => {
  const search = (depth, seed) =>
    fuzzed({
      ...client('third-key timeout=4000'),
      jobs: 8,
      allowIn: [
        { mistake: 'key-changed', trial: 'blackout' },
        { mistake: 'key-changed', trial: 'outage' },
      ],
      depth,
      seed,
    });
  const [shallow, ...deep] = await Promise.all([search(1, 1), search(2, 1), search(2, 77)]);
  const runs = shallow.explored.sequences;
  expect(shallow).toMatchObject({ verdict: 'pass', runs, explored: { tried: runs, clearedDepth: 1 } });
  expect(deep[0]).toMatchObject({ verdict: 'fail', script: { length: 2 }, explored: { clearedDepth: 1 } });
  expect([deep[1].script, deep[1].explored]).toEqual([deep[0].script, deep[0].explored]);
});
