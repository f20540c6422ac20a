import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { findLanguage } from '../../../src/workshop/languages.ts';
import { lessons } from '../../../src/workshop/lessons.ts';
import { BIN, cli, scratchFolder } from '../../support/cli.ts';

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

const hasScript = /util-linux/.test((await execa('script', ['--version'], { reject: false })).stdout ?? '');

test.runIf(hasScript)('on a terminal, Enter goes on to the next lesson, and q leaves', async () => {
  const env = { NODE: process.execPath, BIN, SHELL: '/bin/sh', CI: '', TERM: 'xterm', FORCE_COLOR: '0' };
  const terminal = execa('script', ['-qefc', '"$NODE" "$BIN" workshop 1', '/dev/null'], { env });
  onTestFinished(() => void terminal.kill('SIGKILL'));
  let screen = '';
  let answered = 0;
  terminal.stdout.on('data', (chunk) => {
    screen += chunk;
    const prompts = screen.match(/Type 1|Press Enter/g) ?? [];
    if (prompts.length === answered) return;
    answered = prompts.length;
    if (screen.includes('Lesson 2:')) terminal.stdin.write('q\r');
    else terminal.stdin.write(prompts.at(-1) === 'Type 1' ? '1\r' : '\r');
  });
  const { stdout } = await terminal;
  expect(stdout).toMatch(/Lesson 1:.*You got \d of \d right.*Press Enter for lesson 2.*Lesson 2:/s);
  expect(stdout).not.toContain('workshop 3');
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
