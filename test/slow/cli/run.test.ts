import { expect, test } from 'vitest';
import { cli } from '../../support/cli.ts';
import { filesIn } from '../../support/manual.ts';

test('run passes every bundled scenario', async () => {
  const { exitCode, stdout } = await cli(['run']);
  expect(stdout.split('\n').at(-1)).toBe(`${filesIn('scenarios', '.yaml').length} passed, 0 failed`);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
  expect(exitCode).toBe(0);
});
