import { expect, test, vi } from 'vitest';
import { checked, expectToPassRecovery, worker } from '../../check/in-process.ts';
import { FORMS, SOUND } from '../../check/workers.ts';

vi.setConfig({ maxConcurrency: 8, testTimeout: 120_000 });

test.concurrent.each(SOUND.flatMap((traits) => FORMS.map((form) => [traits, form])))(
  'a worker with %s passes recovery with no warning (%s)',
  expectToPassRecovery,
);

test.concurrent.each([
  ['once refresh', 1],
  ['polls key=memory', 0],
  ['answers refresh', 0],
  ['accepts refresh', 0],
])('a worker with %s passes the other suites too', async (traits, reruns) => {
  const report = await checked('basic network', { ...worker(traits), reruns, strict: true });
  expect(report.notPassed).toEqual({});
});
