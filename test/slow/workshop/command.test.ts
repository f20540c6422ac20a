import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findLanguage } from '../../../src/steps/languages.ts';
import { lessons } from '../../../src/steps/lessons.ts';
import { cli, scratchFolder } from '../../support/cli.ts';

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
