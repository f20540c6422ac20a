import { cpSync, existsSync, readdirSync } from 'node:fs';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';
import { packagePath } from '../package-root.ts';

/** Copies the exercise into a folder that is new or empty, and returns the files' names. */
export function writeExercise(folder: string): string[] {
  const source = packagePath('workshop');
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error('it is not empty');
    cpSync(source, folder, { recursive: true, errorOnExist: true, force: false });
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'ENOTDIR' ? 'it is a file' : messageOf(error);
    throw new InputError(`cannot write the exercise to ${printable(folder)}: ${printable(cause)}. Name a new folder.`);
  }
  return readdirSync(source);
}
