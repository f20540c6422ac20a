import { expect, test, vi } from 'vitest';
import { checked, worker } from './in-process.ts';
import { FLAWED } from './workers.ts';

vi.setConfig({ maxConcurrency: 16 });

async function expectToFail(traits, trials, mistake, causeId) {
  const report = await checked(trials, { ...worker(traits), timeLimitMs: 5000 });
  expect(report.found).toEqual(Object.fromEntries(trials.split(' ').map((trial) => [trial, [mistake]])));
  expect(report.finding(mistake).causeId).toBe(causeId);
}

// Beside many others in one process, a worker's short pauses would really be long ones.
const hasShortPauses = ([traits]) => /hammers|polls.*pause=/.test(traits);
test.each(FLAWED.filter(hasShortPauses))('a worker with %s fails %s', expectToFail);
test.concurrent.each(FLAWED.filter((row) => !hasShortPauses(row)))('a worker with %s fails %s', expectToFail);

test.concurrent('the timeline shows the kill and the start between the two charges', async () => {
  const { finding } = await checked('killed-after-billing', worker('key=memory key-only'));
  const { attempts, events, units } = finding('billed-twice');
  expect({ units, charges: attempts.map((attempt) => attempt.units) }).toEqual({ units: 1, charges: [1, 1] });
  expect(events.map(({ text }) => text)).toEqual(['the command got SIGKILL', 'the command started again']);
  expect(events.every(({ atMs }) => atMs >= 0 && atMs <= attempts[1].atMs + 1)).toBe(true);
});

test.concurrent('a wrong row names the transaction whose result it holds', async () => {
  const { finding } = await checked('happy-path', worker('by-arrival staggered'));
  expect(finding('result-wrong').message).toMatch(
    /row for "tx-\d" holds a wrong result. It is that of "tx-\d". Noryo gave "(Lidl|Spotify)"/,
  );
});

test.concurrent('a worker that tries once fails without --reruns, and pays twice with them if its key is not kept', async () => {
  expect((await checked('settled-500', worker('once'))).finding('never-retried').fix).toContain('--reruns');
  const forgetful = await checked('engine-error settled-500', { ...worker('once key=memory key-only'), reruns: 2 });
  expect(forgetful.found).toEqual({ 'settled-500': ['billed-twice'] });
});

test.concurrent('reruns that finish no work run out', async () => {
  const run = (times) => checked([`engine-error:times=${times}`], { ...worker('once'), reruns: 2 });
  expect((await run(2)).notPassed).toEqual({});
  expect((await run(3)).last).toMatchObject({ verdict: 'fail', attemptCount: 3 });
});
