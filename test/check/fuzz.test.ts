import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { randomScript } from '../../src/check/random-script.ts';
import { clientWith, folderFor, judged, MODEL, only } from './support.ts';

vi.setConfig({ testTimeout: 180_000 });

test.concurrent.for(['attempts=5', 'attempts=3', 'rows=6 lanes=6'])(
  'a key that changes on the third attempt (%s) is found, shrunk to two faults and replayed',
  async (traits, context) => {
    const out = join(folderFor(context), 'found.yaml');
    const command = clientWith(`key-only third-key ${traits}`);
    const report = await judged('fuzz', ['--seed', '1', '--out', out], command);
    expect(report).toMatchObject({ verdict: 'fail', exitCode: 1, script: { length: 2 }, savedAs: out });

    const replay = await judged('check', only(out), command);
    expect(replay.found).toEqual({ found: report.found[report.last.name] });
    expect((await judged('check', only(out), clientWith(`key-only ${traits}`))).verdict).toBe('pass');
  },
);

test.concurrent('the model client is cleared, and nothing is saved', async (context) => {
  const out = join(folderFor(context), 'found.yaml');
  const report = await judged('fuzz', ['--seed', '1', '--runs', '10', '--jobs', '2', '--out', out], MODEL);
  expect(report).toMatchObject({ verdict: 'pass', exitCode: 0, runs: 10, budget: 5, script: null });
  expect(existsSync(out)).toBe(false);
});

test.concurrent('a client that allows fewer broken connections than 5xx answers is cleared', async (context) => {
  const flags = ['--seed', '1', '--runs', '10', '--jobs', '2', '--out', join(folderFor(context), 'found.yaml')];
  const report = await judged('fuzz', flags, clientWith('attempts=6 wire-attempts=2'));
  expect(report).toMatchObject({ verdict: 'pass', runs: 10, budget: 6 });
});

test.concurrent('a client that fails outage fails fuzz, with no search', async () => {
  const report = await judged('fuzz', [], clientWith('attempts=Infinity'));
  expect(report).toMatchObject({ exitCode: 1, runs: 0, found: { outage: ['unbounded-retries'] } });
});

test('scripts follow from the seed, and are shorter than the budget but never empty', () => {
  const scripts = (seed, budget) =>
    Array.from({ length: 200 }, (_, run) =>
      randomScript(seed, run, { budget, wireBudget: budget, length: 3, descriptors: [] }),
    );
  const lengths = (budget) => [...new Set(scripts(1, budget).map(({ length }) => length))].sort();
  expect([lengths(1), lengths(2), lengths(4)]).toEqual([[1], [1], [1, 2, 3]]);
  expect(scripts(1, 4)).toEqual(scripts(1, 4));
  expect(scripts(1, 4)).not.toEqual(scripts(2, 4));
  expect(
    new Set(
      scripts(1, 4)
        .flat()
        .map(({ fault }) => fault),
    ).size,
  ).toBe(8);
  expect(
    new Set(
      scripts(1, 4)
        .flat()
        .map(({ skip }) => skip),
    ),
  ).toEqual(new Set([0, 1, 2]));
});
