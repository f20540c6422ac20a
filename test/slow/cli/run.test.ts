import { expect, test } from 'vitest';
import { cli } from '../../support/cli.ts';

test('run passes all 30 bundled scenarios', async () => {
  const { exitCode, stdout } = await cli(['run']);
  expect(stdout).toMatch(/\n30 passed, 0 failed$/);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
  expect(exitCode).toBe(0);
});
