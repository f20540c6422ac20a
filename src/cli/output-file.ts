import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../base/input/input-error.ts';
import { printable } from '../base/input/printable.ts';
import { failAtExit, printError } from './output.ts';
import { isAppendedTo, kindOfOwnFile } from './own-files.ts';

/**
 * Sees now that a file can be written, so that a long run is not lost at its end. Returns the function that writes it,
 * and says whether it could. If it could not, the rest of the run's reports and its verdict still stand.
 */
export function outputFile(flag: string, file: string): (content: string) => boolean {
  const explained = (error: unknown): string =>
    printable(`${flag}: cannot write ${file} (${messageOf(error)}). Name another file.`);
  const prepare = (): void => {
    mkdirSync(dirname(file), { recursive: true });
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error('it is a folder');
    const isUsers = stats?.isFile() && stats.size > 0 && !isAppendedTo(file) && !kindOfOwnFile(file);
    if (isUsers) throw new Error('it exists, and noryo-sim did not write it');
    accessSync(stats ? file : dirname(file), constants.W_OK);
  };
  try {
    prepare();
  } catch (error) {
    throw new InputError(explained(error));
  }
  return (content) => {
    try {
      // The client may have made a file of that name since.
      prepare();
      writeFileSync(file, content, { flag: isAppendedTo(file) ? 'a' : 'w' });
      return true;
    } catch (error) {
      printError(explained(error));
      failAtExit();
      return false;
    }
  };
}
