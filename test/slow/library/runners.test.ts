import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../../support/cli.ts';

const FOLDER = 'test/slow/library/runners';
// Vitest takes any FORCE_COLOR, even 0, as a yes.
const NO_COLOUR = { FORCE_COLOR: undefined, NO_COLOR: '1' };
const run = execa({ cwd: ROOT, preferLocal: true, all: true, env: NO_COLOUR, timeout: 200_000 });

test.each(['node', 'jsdom'])("the built package works in Jest's %s environment", async (environment) => {
  const { all } = await run`jest --env=${environment} --transform={} --runTestsByPath ${FOLDER}/jest.test.cjs`;
  expect(all).toContain('5 passed, 5 total');
});

test("the built package works under node:test's mock timers", async () => {
  const { all } = await run`${process.execPath} --test-reporter=tap ${FOLDER}/mock-timers.mjs`;
  expect(all).toContain('# pass 1');
});

test('under node:test, the process ends after checkClient, though the function sleeps on', async () => {
  const { all } = await run`${process.execPath} --test-reporter=tap ${FOLDER}/sleeper.mjs`;
  expect(all).toContain('# pass 1');
});

test('under vitest, any failure prints its seed and timeline, and testClient fails only the trial that broke', async () => {
  const config = join(scratchFolder(), 'vitest.config.mjs');
  writeFileSync(config, "export default { test: { include: ['**/failing.vitest.ts'] } }");
  const { all } = await run({ reject: false })`vitest run --root ${FOLDER} --config ${config}`;
  expect(all).toMatch(/my own error\s+at +key.*\n.*thrown .*500 internal_error +settled.*\s+To repeat.*seed 4711/);
  expect(all).toMatch(/timed out[^⎯]*waited .*500 internal_error.*\s+To repeat.*seed 4711/);
  expect(all).toMatch(/FAIL .* > settled-500[^⎯]*✗ billed-twice[\s\S]*3 failed \| 2 passed/);
});

test('a filter on the names of tests keeps testClient from running the other trials', async () => {
  const config = join(scratchFolder(), 'vitest.config.mjs');
  writeFileSync(config, "export default { test: { include: ['**/failing.vitest.ts'] } }");
  const { all } = await run({ reject: false })`vitest run --root ${FOLDER} --config ${config} -t settled-500`;
  expect([
    all.match(/the client ran\n/g).length,
    /1 failed \| 4 skipped/.test(all.replace(/\p{Cc}\[\d+m/gu, '')),
  ]).toEqual([2, true]);
});
