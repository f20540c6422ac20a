// The workers of the quick suite, as real processes. WORKER_ROUNDS repeats them, to see that no verdict is luck.
import { expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { worker } from '../../check/in-process.ts';
import { FLAWED, FORMS, rerunsFor, SOUND, TWINS } from '../../check/workers.ts';
import { IS_THOROUGH } from '../../support/thorough.ts';
import { judged, only, workerWith } from './support.ts';

vi.setConfig({ maxConcurrency: 2 });
const repeats = Number(process.env.WORKER_ROUNDS ?? 1) - 1;

function run(traits, flags) {
  const { command = [], ...lines } = worker(traits, workerWith);
  const lineFlags = Object.entries(lines).flatMap(([name, words]) => [`--${name}`, shellLine(words)]);
  return judged('check', ['--jobs', '4', ...lineFlags, ...flags], command);
}

// The quick suite proves every verdict. These are the flaws that show through a real signal, exit or second process.
const SAMPLE = /^(key=(memory|replica) key-only|exit-0|lock-file|polls acks-first crashes|accepts queue-in-memory)$/;
const flawed = FLAWED.filter(([traits]) => IS_THOROUGH || SAMPLE.test(traits));

test.concurrent.each(flawed)('a worker with %s fails %s', { repeats }, async (traits, trials, mistake) => {
  const report = await run(traits, [...only(...trials.split(' ')), '--time-limit', '6s']);
  expect(report.found).toEqual(Object.fromEntries(trials.split(' ').map((trial) => [trial, [mistake]])));
  expect(report.exitCode).toBe(1);
});

const twins = TWINS.filter(([traits]) => IS_THOROUGH || traits === 'polls crashes');

test.concurrent.each(twins)('a twin with %s passes %s', { repeats }, async (traits, trials) => {
  const { notPassed, exitCode } = await run(traits, [...only(...trials.split(' ')), '--strict']);
  expect({ notPassed, exitCode }).toEqual({ notPassed: {}, exitCode: 0 });
});

// Only real processes can be paused, so the quick suite leaves that trial out.
const recovery = IS_THOROUGH ? ['--suite', 'recovery'] : only('killed-after-billing', 'paused-replica');
const cases = SOUND.flatMap((traits, place) =>
  (IS_THOROUGH ? FORMS : [FORMS[place % FORMS.length]]).map((form) => [traits, form]),
);

test.concurrent.each(cases)('a worker with %s recovers (%s)', { repeats }, async (traits, form) => {
  const report = await run(`${traits} ${form}`, [...recovery, '--strict', '--reruns', String(rerunsFor(traits))]);
  expect({ notPassed: report.notPassed, exitCode: report.exitCode }).toEqual({ notPassed: {}, exitCode: 0 });
});
