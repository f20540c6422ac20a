// The workers of the quick suite, as real processes. WORKER_ROUNDS repeats them, to see that no verdict is luck.
import { expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/input/shell-line.ts';
import { worker } from '../../check/in-process.ts';
import { FLAWED, FORMS, rerunsFor, SOUND, TWINS } from '../../check/workers.ts';
import { judged, only, workerWith } from './support.ts';

vi.setConfig({ maxConcurrency: 2, testTimeout: 300_000 });
const repeats = Number(process.env.WORKER_ROUNDS ?? 1) - 1;

function run(traits, flags) {
  const { command = [], ...lines } = worker(traits, workerWith);
  const lineFlags = Object.entries(lines).flatMap(([name, words]) => [`--${name}`, shellLine(words)]);
  return judged('check', ['--jobs', '4', ...lineFlags, ...flags], command);
}

test.concurrent.each(FLAWED)('a worker with %s fails %s', { repeats }, async (traits, trials, mistake) => {
  const report = await run(traits, [...only(...trials.split(' ')), '--time-limit', '6s']);
  expect(report.found).toEqual(Object.fromEntries(trials.split(' ').map((trial) => [trial, [mistake]])));
  expect(report.exitCode).toBe(1);
});

test.concurrent.each(TWINS)('a twin with %s passes %s', { repeats }, async (traits, trials) => {
  const { notPassed, exitCode } = await run(traits, [...only(...trials.split(' ')), '--strict']);
  expect({ notPassed, exitCode }).toEqual({ notPassed: {}, exitCode: 0 });
});

// Each as a command, and as one kind of service.
const cases = SOUND.flatMap((traits, index) => [FORMS[0], FORMS[1 + (index % 3)]].map((form) => [traits, form]));
test.concurrent.each(cases)('a worker with %s passes recovery (%s)', { repeats }, async (traits, form) => {
  const report = await run(`${traits} ${form}`, [
    '--suite',
    'recovery',
    '--strict',
    '--reruns',
    String(rerunsFor(traits)),
  ]);
  expect({ notPassed: report.notPassed, exitCode: report.exitCode }).toEqual({ notPassed: {}, exitCode: 0 });
});
