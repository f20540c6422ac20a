import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LessonPrinter } from '../../src/report/lesson-text.ts';
import { findMisses } from '../../src/steps/expectation.ts';
import { lessons } from '../../src/steps/lessons.ts';
import { playSteps } from '../../src/steps/play-steps.ts';
import { cli, scratchFolder } from '../support/cli.ts';

test('workshop lists six lessons', async () => {
  expect((await cli(['workshop'])).stdout.match(/^ {2}\d/gm).map(Number)).toEqual([1, 2, 3, 4, 5, 6]);
});

test.each(lessons())('each question of $name has exactly one right choice', async (lesson) => {
  const rightChoices = [];
  const after = (played) => {
    const choices = played.step.predict?.choices;
    if (choices) rightChoices.push(choices.filter(({ when }) => findMisses(when, played).length === 0).length);
  };
  await playSteps(lesson, { start() {}, before() {}, after });
  expect(new Set(rightChoices)).toEqual(new Set([1]));
});

test('the learner predicts before the call is sent, then sees the real answer and the bill', async () => {
  const screen = [];
  const log = vi.spyOn(console, 'log').mockImplementation((line = '') => screen.push(stripVTControlCharacters(line)));
  onTestFinished(() => log.mockRestore());
  const lesson = lessons()[1];
  const guesses = [0, 1];
  const choose = async () => screen.push('[guess]') && guesses.shift();
  const printer = new LessonPrinter(lesson, { choose, proceed: async () => {} });
  await playSteps(lesson, printer);
  expect(screen.join('\n')).toMatch(
    /be billed\?.*\[guess].*500 internal_error +settled +1\n +Not this time.*\[guess].*200 replayed +replayed +1\n +Right/s,
  );
  expect(printer).toMatchObject({ asked: 2, right: 1 });
});

test('with no terminal a lesson plays straight through', async () => {
  const { exitCode, stdout } = await cli(['workshop', '4']);
  expect(stdout).toMatch(/^Lesson 4: How a new key bills twice.*The answer is 2: It bills a second ride.*workshop 5$/s);
  expect(exitCode).toBe(0);
});

test.each([
  [['7'], 'Pick one from 1 to 6'],
  [['inti'], 'Did you mean "init"?'],
  [['init'], 'name a new folder'],
])('workshop %j exits 2', async (args, cause) => {
  expect(await cli(['workshop', ...args])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});

test('workshop init writes the exercise to a new folder, and refuses one that is not empty', async () => {
  const folder = scratchFolder();
  expect((await cli(['workshop', 'init', join(folder, 'new/er')])).exitCode).toBe(0);
  expect(readdirSync(join(folder, 'new/er'))).toEqual(['README.md', 'client.mjs', 'solution.mjs']);
  writeFileSync(join(folder, 'file'), '');
  expect(await cli(['workshop', 'init', folder])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not empty'),
  });
  expect(await cli(['workshop', 'init', join(folder, 'file')])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is a file'),
  });
  expect(readdirSync(folder)).toEqual(['file', 'new']);
});
