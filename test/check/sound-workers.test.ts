import { expect, test, vi } from 'vitest';
import { checked, expectToPassRecovery, worker } from './in-process.ts';
import { FORMS, SOUND, TWINS } from './workers.ts';

vi.setConfig({ maxConcurrency: 12 });

// Each in one form. The slow suite has the others.
test.concurrent.each(SOUND.map((traits, place) => [traits, FORMS[place % FORMS.length]]))(
  'a worker with %s passes recovery with no warning (%s)',
  expectToPassRecovery,
);

test.concurrent.each(TWINS)('a worker with %s passes %s', async (traits, trials) => {
  const report = await checked(trials, { ...worker(traits), strict: true });
  expect([report.notPassed, report.trials.length]).toEqual([{}, 1 + trials.split(' ').length]);
});

test.concurrent('a rule that would kill for ever lets the client finish in the end', async () => {
  const { last } = await checked(['kill:times=always'], worker('rows=1'));
  expect(last).toMatchObject({ verdict: 'pass', attemptCount: 26, units: 1 });
});
