import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';

/** Saves the authority's certificate until the process exits, and returns the file's path. */
export function saveAuthority(ca: string): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), 'noryo-sim-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    const file = join(folder, 'ca.pem');
    writeFileSync(file, ca);
    return file;
  } catch (error) {
    throw new InputError(
      printable(`cannot save the authority (${messageOf(error)}). Set TMPDIR to a folder that can be written.`),
    );
  }
}
