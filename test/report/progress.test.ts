import { expect, test } from 'vitest';
import { timeLeftMs } from '../../src/report/check-progress.ts';

test.each([
  [1000, 1, 12, 1, 11_000],
  [1000, 1, 12, 4, 2000],
  [1000, 4, 12, 4, 2000],
  [2000, 5, 12, 4, 1000],
  [3000, 12, 12, 4, 0],
])('after %i ms and %i of %i steps, with %i jobs, %i ms are left', (spentMs, done, count, jobs, leftMs) => {
  expect(timeLeftMs(spentMs, done, count, jobs)).toBe(leftMs);
});
