import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../base/input/input-error.ts';
import { ownCommand } from '../base/input/own-command.ts';
import { printable } from '../base/input/printable.ts';
import { packagePath } from '../package-root.ts';
import type { Language } from './languages.ts';

/** Without `--strict` a missing transaction id is only a warning, and without a time limit so is a missing timeout. */
const JUDGING = ['--suite', 'basic', '--strict', '--bail'];
const PACE = ['--jobs', '8', '--time-limit', '6s'];
const COMPILED_PACE = ['--jobs', '4', '--time-limit', '15s'];

/** The command, to paste in `folder`, that passes once every flaw is fixed. */
export function exerciseCommand(folder: string, language: Language): string {
  return checkCommand(folder, language, [...JUDGING, ...(language.isCompiled ? COMPILED_PACE : PACE)]);
}

/** Writes the exercise into a folder that is new or empty, and returns the files' names. */
export function writeExercise(folder: string, language: Language): string[] {
  const sources = [language.client, language.solution];
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error('it is not empty');
    mkdirSync(folder, { recursive: true });
    for (const name of sources) copyFileSync(packagePath(`workshop/${name}`), join(folder, name));
    writeFileSync(join(folder, 'README.md'), readme(folder, language));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'ENOTDIR' ? 'it is a file' : messageOf(error);
    throw new InputError(`cannot write the exercise to ${printable(folder)}: ${printable(cause)}. Name a new folder.`);
  }
  return ['README.md', ...sources];
}

function readme(folder: string, language: Language): string {
  const values: Record<string, string> = {
    client: language.client,
    solution: language.solution,
    demonstrate: checkCommand(folder, language, ['--scenario', 'settled-500']),
    check: exerciseCommand(folder, language),
    checkAll: checkCommand(folder, language, ['--no-results', '--strict', '--jobs', '4']),
    lessons: ownCommand(['workshop'], folder),
  };
  const template = readFileSync(packagePath('workshop/README.template.md'), 'utf8');
  return template.replace(/\{(\w+)\}/g, (placeholder, name: string) => values[name] ?? placeholder);
}

function checkCommand(folder: string, { runner, client }: Language, flags: string[]): string {
  return ownCommand(['check', ...flags, '--', ...runner, client], folder);
}
