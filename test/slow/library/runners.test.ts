import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.ts';

const FOLDER = 'test/slow/library/runners';
const run = execa({ cwd: ROOT, preferLocal: true, all: true, env: { FORCE_COLOR: '0' }, timeout: 50_000 });

test.each(['node', 'jsdom'])("the built package works in Jest's %s environment", async (environment) => {
  const { all } = await run`jest --env=${environment} --transform={} --runTestsByPath ${FOLDER}/jest.test.cjs`;
  expect(all).toContain('3 passed, 3 total');
});

test("the built package works under node:test's mock timers", async () => {
  const { all } = await run`${process.execPath} --test-reporter=tap ${FOLDER}/mock-timers.mjs`;
  expect(all).toContain('# pass 1');
});
