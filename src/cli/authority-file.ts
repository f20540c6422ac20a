import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../check/worker/leftovers.ts';
import { exitOnSignals } from './signals.ts';

/** Saves the authority's certificate until the process exits, and returns the file's path. */
export function saveAuthority(ca: string): string {
  exitOnSignals();
  const file = join(temporaryFolder().path, 'ca.pem');
  writeFileSync(file, ca);
  return file;
}
