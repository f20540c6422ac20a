import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file shipped with the package. This module is one folder deep both in `src/` and in `dist/`. */
export function packagePath(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
}
