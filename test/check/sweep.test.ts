import { expect, test } from 'vitest';
import { sweep } from '../../src/check/sweep/sweep.ts';

const PASSED = { verdict: 'pass', answers: {}, findings: [], waived: [], notes: [], doubts: [] };

/** Sweeps two writes of one kind. `misses` says, for each, how its tries go wrong. */
function sweepWith(misses) {
  const steps = misses.map((ofTries, index) => ({
    id: `kind:${index + 1}`,
    kind: { name: 'the write', count: misses.length },
    trial: (tries) => ({ missed: ofTries[tries] }),
  }));
  const tools = { jobs: 1, signal: new AbortController().signal, run: async () => PASSED, sweeping() {} };
  return sweep({ name: 'sweep', plan: () => ({ steps }) }, tools);
}

test.each([
  ['every strike lands', [[], []], 'pass'],
  ['one lands at the last try', [[], ['late', 'late']], 'pass'],
  ['a later write does not come in that run', [[], ['never']], 'pass'],
  ['one is late every time', [[], ['late', 'late', 'late']], 'inconclusive'],
  ['no write of the kind comes', [['never', 'never', 'never'], ['never']], 'inconclusive'],
])('a sweep in which %s', async (_title, misses, verdict) => {
  expect((await sweepWith(misses)).verdict).toBe(verdict);
});
