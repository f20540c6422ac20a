import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type Database from 'better-sqlite3';
import { InputError } from '../input/input-error.ts';
import { shellLine } from '../input/shell-line.ts';

/** better-sqlite3 13 carries its binaries, so it needs no install script. It crashes Node 20. */
const PREBUILT = 'better-sqlite3-prebuilt';
/** better-sqlite3 12, whose install script downloads or compiles its binary. */
const BUILT_ON_INSTALL = 'better-sqlite3';

const load = createRequire(import.meta.url);
const isNewNode = Number.parseInt(process.versions.node, 10) >= 22;
let driver: typeof Database | undefined;

export function newDatabase(source: string | Buffer, options?: Database.Options): Database.Database {
  driver ??= firstThatWorks(isNewNode ? [PREBUILT, BUILT_ON_INSTALL] : [BUILT_ON_INSTALL]);
  return new driver(source, options);
}

/** The prebuilt one is optional: an install made under Node 20 leaves it out. */
function firstThatWorks(names: string[]): typeof Database {
  for (const name of names) {
    try {
      const candidate: typeof Database = load(name);
      // The binary is loaded with the first database.
      new candidate(':memory:').close();
      return candidate;
    } catch {
      // It is missing, was never built, or was built for another Node.
    }
  }
  throw notBuilt();
}

/** Unlike `npm rebuild`, this command works from any folder, whichever package manager made the install. */
function notBuilt(): InputError {
  const folder = dirname(load.resolve(`${BUILT_ON_INSTALL}/package.json`));
  const cure = shellLine(['npm', 'run', 'install', '--prefix', folder]);
  return new InputError(
    `SQLite is not built for Node ${process.versions.node}. Install scripts were off, or ran under another Node. Build it with:\n\n  ${cure}`,
  );
}
