import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';
import { failAtExit, printError } from './output.ts';

/**
 * Sees now that a file can be written, so that a long run is not lost at its end. Returns the function that writes it,
 * and says whether it could. If it could not, the rest of the run's reports and its verdict still stand.
 */
export function outputFile(flag: string, file: string): (content: string) => boolean {
  const explained = (error: unknown): string =>
    printable(`${flag}: cannot write ${file} (${messageOf(error)}). Name another file.`);
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw new InputError(explained(error));
  }
  return (content) => {
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      return true;
    } catch (error) {
      printError(explained(error));
      failAtExit();
      return false;
    }
  };
}
