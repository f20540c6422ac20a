import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LessonPrinter } from '../../src/report/lesson-text.ts';
import { Controls } from '../../src/server/control/controls.ts';
import { loadScenario } from '../../src/simulator/scenario/load-scenario.ts';
import { ALL } from '../../src/simulator/workspaces.ts';
import { findMisses } from '../../src/workshop/expectation.ts';
import { lessons } from '../../src/workshop/lessons.ts';
import { playSteps } from '../../src/workshop/play-steps.ts';
import { openTestUi } from '../tui/open-test-ui.ts';

/** Plays a lesson for a learner who gives these answers, and returns what was printed, with a mark at each pause. */
async function play(lesson, guesses = []) {
  const screen = [];
  const log = vi.spyOn(console, 'log').mockImplementation((line = '') => screen.push(stripVTControlCharacters(line)));
  onTestFinished(() => log.mockRestore());
  const printer = new LessonPrinter(lesson, {
    choose: async () => screen.push('[guess]') && (guesses.shift() ?? 0),
    proceed: async () => void screen.push('[enter]'),
  });
  const rightChoices = [];
  const hasPassed = await playSteps(lesson, {
    start: () => printer.start(),
    before: (step, call) => printer.before(step, call),
    after(played) {
      const choices = played.step.predict?.choices;
      if (choices) rightChoices.push(choices.filter(({ when }) => findMisses(when, played).length === 0).length);
      return printer.after(played);
    },
  });
  return { text: screen.join('\n'), printer, rightChoices, hasPassed };
}

test.each(lessons())('$name has one right choice for each question, and each step fits 80×24', async (lesson) => {
  const { text, rightChoices, hasPassed } = await play(lesson);
  expect(hasPassed).toBe(true);
  expect(new Set(rightChoices)).toEqual(new Set([1]));
  expect(text.split('\n').filter((line) => line.length >= 80)).toEqual([]);
  expect(text.split('[enter]').filter((step) => step.trim().split('\n').length >= 24)).toEqual([]);
  if (lesson.name === 'told-to-wait')
    expect(text).toMatch(/← 503 .*Retry-After: 2\n.*← 429 .*Retry-After: \w+, .*GMT/s);
});

test('the learner sees the request, predicts, and then sees the real answer and the bill', async () => {
  const { text, printer } = await play(lessons()[1], [0, 1]);
  const [first, second] = text.split('[enter]');
  expect(first).toMatch(
    /Idempotency-Key: k1.*"tx-1"}.*be billed\?.*\[guess].*← 500 .*"internal_error".*Bill so far: 1 unit\n +Not this time/s,
  );
  expect(second).toMatch(
    /Idempotency-Key: k1.*\[guess].*← 200 OK\n +Noryo-Idempotency-Replayed: true.*"Monoprix".*1 unit\n +Right/s,
  );
  expect(printer).toMatchObject({ asked: 2, right: 1 });
});

test("the guide's live demo gives the same bill at every key", async () => {
  const { screen, server } = await openTestUi({ faults: loadScenario('double-billing').faults });
  for (const [key, row, units] of [
    ['N', /k1 .*500 internal_error +settled/, 1],
    ['R', /k2 .*200 OK +settled/, 2],
    ['n', /k3 .*500 internal_error +settled/, 3],
    ['R', /k4 .*200 deduplicated/, 3],
  ]) {
    await screen.press(key);
    await screen.shows(row);
    expect(new Controls(server.simulation, ALL).units()).toBe(units);
  }
});
