import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Controls } from '../../src/control/controls.ts';
import { LessonPrinter } from '../../src/report/lesson-text.ts';
import { loadScenario } from '../../src/scenario/load-scenario.ts';
import { ALL } from '../../src/simulator/workspaces.ts';
import { findMisses } from '../../src/steps/expectation.ts';
import { findLanguage } from '../../src/steps/languages.ts';
import { lessons } from '../../src/steps/lessons.ts';
import { playSteps } from '../../src/steps/play-steps.ts';
import { cli, scratchFolder } from '../support/cli.ts';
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

test('the lessons keep their numbers and names', async () => {
  expect((await cli(['workshop'])).stdout.match(/^ {2}\d/gm).map(Number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(lessons().map(({ name }) => name)).toEqual([
    'happy-path',
    'settled-500',
    'concurrent-twins',
    'double-billing',
    'reimport',
    'conflicts',
    'told-to-wait',
    'restart',
  ]);
});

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

test('with no terminal a lesson plays straight through', async () => {
  const { exitCode, stdout } = await cli(['workshop', '4']);
  expect(stdout).toMatch(/^Lesson 4: How a new key bills twice.*The answer is 2: It bills a second time.*workshop 5$/s);
  expect(exitCode).toBe(0);
});

test.each([
  [['9'], 'Pick one from 1 to 8'],
  [['1', '--language', 'go'], 'workshop init my-client --language go'],
  [['init', '--language', 'rust'], 'Use one of: js, python, java, go'],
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

test.each([
  ['JavaScript', 'client.mjs'],
  ['Python', 'client.py'],
  ['JAVA', 'Client.java'],
  ['golang', 'client.go'],
])('the language %s has the starter %s', (typed, client) => {
  expect(findLanguage(typed).client).toBe(client);
});

test('the commands that init prints work when pasted, whatever the folder is called', async () => {
  const cwd = scratchFolder();
  const { stdout } = await cli(['workshop', 'init', "Ann's $client"], { cwd });
  const pasted = await execa(stdout.split('\n\n')[1], { shell: true, cwd, reject: false, stdin: 'ignore' });
  expect(pasted).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('one-identifier') });
});

test('an example in --help works when pasted', async () => {
  const cwd = scratchFolder();
  const [example] = (await cli(['--help'], { cwd })).stdout.match(/.* run settled-500$/m);
  expect((await execa(example, { shell: true, cwd })).stdout).toContain('1 passed');
});
