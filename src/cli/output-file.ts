import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';

/** Sees now that a file can be written, so that a long run is not lost at its end. Returns the function that writes it. */
export function outputFile(flag: string, file: string): (content: string) => void {
  const orExplain = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      throw new InputError(printable(`${flag}: cannot write ${file} (${messageOf(error)}). Name another file.`));
    }
  };
  orExplain(() => {
    mkdirSync(dirname(file), { recursive: true });
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(existsSync(file) ? file : dirname(file), constants.W_OK);
  });
  return (content) => orExplain(() => writeFileSync(file, content));
}
