import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type Database from 'better-sqlite3';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { printable } from '../../base/input/printable.ts';
import { shellLine } from '../../base/input/shell-line.ts';

/** better-sqlite3 13 carries its binaries, so it needs no install script. */
const PREBUILT = 'better-sqlite3-prebuilt';
/** Node has it from 22.14. Without it the prebuilt binary does not fail to load: it crashes the process. */
const PREBUILT_NODE_API = 10;
/** better-sqlite3 12, whose install script downloads or compiles its binary. */
const BUILT_ON_INSTALL = 'better-sqlite3';

const load = createRequire(import.meta.url);
let driver: typeof Database | undefined;

export function newDatabase(source: string | Buffer, options?: Database.Options): Database.Database {
  driver ??= chosenDriver();
  return new driver(source, options);
}

function chosenDriver(): typeof Database {
  const prebuilt = Number(process.versions.napi) >= PREBUILT_NODE_API ? loaded(PREBUILT) : null;
  if (typeof prebuilt === 'function') return prebuilt;
  const built = loaded(BUILT_ON_INSTALL);
  if (typeof built === 'function') return built;
  // Unlike `npm rebuild`, this command works from any folder, whichever package manager made the install.
  const folder = dirname(load.resolve(`${BUILT_ON_INSTALL}/package.json`));
  throw new InputError(
    `${whyNoDriver(prebuilt?.error)} Build it with:\n\n  ${shellLine(['npm', 'run', 'install', '--prefix', folder])}`,
  );
}

function loaded(name: string): typeof Database | { error: NodeJS.ErrnoException } {
  try {
    const candidate: typeof Database = load(name);
    // The binary is loaded with the first database.
    new candidate(':memory:').close();
    return candidate;
  } catch (error) {
    return { error: error as NodeJS.ErrnoException };
  }
}

/** @param prebuiltError Undefined if this Node is too old for the prebuilt binary. */
function whyNoDriver(prebuiltError?: NodeJS.ErrnoException): string {
  const notBuilt = `SQLite is not built for Node ${process.versions.node}.`;
  if (!prebuiltError) {
    return `${notBuilt} The ready-made binary needs Node 22.14 or later. Install scripts were off, or ran under another Node.`;
  }
  if (prebuiltError.code === 'MODULE_NOT_FOUND' && prebuiltError.message.includes(`'${PREBUILT}'`)) {
    return `${notBuilt} The ready-made binary is an optional dependency, which this install left out, as one under an older Node does.`;
  }
  const cause = printable(messageOf(prebuiltError).split('\n')[0] ?? '');
  return `${notBuilt} The ready-made binary cannot load on this system (${cause}). On Linux it needs glibc 2.34.`;
}
