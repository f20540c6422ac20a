import { expect, test, vi } from 'vitest';
import { checked, worker } from './in-process.ts';
import { FORMS, rerunsFor, SOUND } from './workers.ts';

vi.setConfig({ maxConcurrency: 12 });

test.concurrent.each(SOUND.flatMap((traits) => FORMS.map((form) => [traits, form])))(
  'a worker with %s passes recovery with no warning (%s)',
  async (traits, form) => {
    const report = await checked('recovery', {
      ...worker(`${traits} ${form}`),
      reruns: rerunsFor(traits),
      strict: true,
    });
    expect(report.notPassed).toEqual({});
    expect(report.trials).toHaveLength(traits.includes('refresh') ? 15 : 13);
  },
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

test.concurrent.each([
  ['chunked', 'refusal outage blackout one-refused'],
  ['counts-crashes=9', 'killed-twice'],
  ['refreshes-partial', 'partial-result'],
  ['next-day', 'reimport'],
  ['refresh key=memory reconciles', 'killed-after-billing killed-mid-call'],
])('a worker with %s passes %s', async (traits, trials) => {
  const report = await checked(trials, { ...worker(traits), strict: true });
  expect([report.notPassed, report.trials.flatMap(({ unjudged }) => unjudged)]).toEqual([{}, []]);
});

test.concurrent('a worker that leaves a job for its next run may exit 0 during an outage', async () => {
  expect((await checked('outage-then-rerun', { ...worker('exit-0'), strict: true })).notPassed).toEqual({});
});

test.concurrent('a rule that would kill for ever lets the client finish in the end', async () => {
  const { last } = await checked(['kill:times=always'], worker('rows=1'));
  expect(last).toMatchObject({ verdict: 'pass', attemptCount: 26, units: 1 });
});
