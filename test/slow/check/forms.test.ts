import { expect, test, vi } from 'vitest';
import { checked, expectToPassRecovery, worker } from '../../check/in-process.ts';
import { FORMS, SOUND } from '../../check/workers.ts';
import { IS_THOROUGH } from '../../support/thorough.ts';

// All of them share one event loop. With too many trials on it, a call times out that no fault has touched.
vi.setConfig({ maxConcurrency: 2 });

// The quick suite has each worker in one form. Here is another, or all the others.
const cases = SOUND.flatMap((traits, place) =>
  (IS_THOROUGH ? [1, 2, 3] : [2]).map((shift) => [traits, FORMS[(place + shift) % FORMS.length]]),
);
test.concurrent.each(cases)('a worker with %s passes recovery with no warning (%s)', expectToPassRecovery);

test.concurrent.each([
  ['once refresh', 1],
  ['polls key=memory', 0],
  ['answers refresh', 0],
  ['accepts refresh', 0],
])('a worker with %s passes the other suites too', async (traits, reruns) => {
  const report = await checked('basic network', { ...worker(traits), reruns, jobs: 6, strict: true });
  expect(report.notPassed).toEqual({});
});
