import { expect, test } from 'vitest';
import { exhaustiveSearch } from '../../src/check/fuzz/exhaustive.ts';
import { movesOf } from '../../src/check/fuzz/moves.ts';
import { randomScripts } from '../../src/check/fuzz/random-scripts.ts';
import { formatRule } from '../../src/simulator/faults/rule.ts';
import { checked, client, fuzzed, worker } from './in-process.ts';

test.concurrent('a client that fails outage fails fuzz, with no search', async () => {
  expect(await fuzzed(client('attempts=Infinity'))).toMatchObject({
    runs: 0,
    found: { outage: ['unbounded-retries'] },
  });
});

test.concurrent('with the recovery suite a kill is found, and its script fails check', async () => {
  const flawed = worker('rows=1 key=memory key-only');
  const { script } = await fuzzed({ ...flawed, depth: 1, suites: ['recovery'] });
  expect(script.map(({ fault }) => fault)).toEqual(['kill']);
  expect((await checked(script.map(formatRule), flawed)).found).toEqual({ own: ['billed-twice'] });
});

test.concurrent('a search that is too large says so before it starts, and an interrupted one says how far it got', async () => {
  await expect(fuzzed({ ...client('attempts=9'), depth: 8 })).rejects.toThrow(
    /too large: \d+ sequences.*lower --depth/,
  );
  const stopper = new AbortController();
  const report = await fuzzed(
    { ...client(), depth: 2, jobs: 1, signal: stopper.signal },
    { searched: () => stopper.abort() },
  );
  expect(report).toMatchObject({ verdict: 'inconclusive', incomplete: true, explored: { tried: 1, clearedDepth: 0 } });
});

const profile = (budget, count = 1) => ({
  budget,
  unansweredBudget: budget,
  targets: Array.from({ length: count }, (_, index) => ({
    route: 'create',
    aim: { match: { transactionId: `t${index}` } },
  })),
});

test.each([1, 2, 3, 5])(
  'with a budget of %i, each sequence is tried once, shortest first, or counted as left out',
  (budget) => {
    const moves = movesOf(['recovery']);
    const { space, scripts } = exhaustiveSearch(moves, profile(budget, 5), 3);
    const listed = [...scripts()];
    expect(new Set(listed.map((script) => script.map(formatRule).join(' '))).size).toBe(space.sequences);
    expect(listed.map(({ length }) => length)).toEqual(listed.map(({ length }) => length).sort());
    expect(new Set(listed.map(([{ match }]) => match.transactionId))).toEqual(new Set(['t0', 't2', 't4']));
    expect(listed.length + space.leftOut.unreachable + space.leftOut.beyondAttempts).toBe(3 * (14 + 14 ** 2 + 14 ** 3));
  },
);

test('random scripts follow from the seed, never repeat, and end when there are no more', () => {
  const scripts = (seed, budget) =>
    [...randomScripts(seed, movesOf([]), profile(budget))].map((script) => script.map(formatRule).join(' '));
  expect([scripts(1, 1).length, scripts(1, 2).length]).toEqual([8, 8]);
  expect(new Set(scripts(1, 3)).size).toBe(scripts(1, 3).length);
  expect(scripts(1, 3).length).toBeGreaterThan(50);
  expect(scripts(1, 3)).toEqual(scripts(1, 3));
  expect(scripts(1, 3)).not.toEqual(scripts(2, 3));
});
