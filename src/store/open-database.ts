import { closeSync, existsSync, openSync, readSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import Database from 'better-sqlite3';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS } from './schema.ts';

const IN_USE = 'another simulator is using it. Stop that one, or pick another file.';
const NOT_OURS = 'it is not a noryo-sim database. Pick a new file name.';
const HEADER = { bytes: 100, magic: 'SQLite format 3\0', userVersionAt: 60, applicationIdAt: 68 };

// Closing any handle on a file drops this process's lock on it, so a file that we have open is never read again.
const openFiles = new Map<string, Database.Database>();

/** Opens our database, in memory if there is no file. A file that we cannot use is left as it was. */
export function openDatabase(file?: string): Database.Database {
  if (file === undefined || file === ':memory:') return migrate(new Database(':memory:'));
  let database: Database.Database | undefined;
  try {
    if (existsSync(file)) checkExisting(file);
    database = new Database(resolve(file), { timeout: 0 });
    database.pragma('locking_mode = EXCLUSIVE');
    // Before WAL, so that a new file's own header carries our marks from its first commit.
    migrate(database);
    database.pragma('journal_mode = WAL');
    // A commit then outlives the process, however it dies. Only a power cut can lose the last ones.
    database.pragma('synchronous = NORMAL');
    openFiles.set(realpathSync(file), database);
    return database;
  } catch (error) {
    database?.close();
    throw new InputError(`cannot use the database ${printable(file)}: ${causeOf(error)}`);
  }
}

/** Reads the header itself: even opening someone else's database could checkpoint it. */
function checkExisting(file: string): void {
  if (openFiles.get(realpathSync(file))?.open) throw new InputError(IN_USE);
  const header = Buffer.alloc(HEADER.bytes);
  const handle = openSync(file, 'r+');
  try {
    if (readSync(handle, header) === 0) return;
  } finally {
    closeSync(handle);
  }
  const isSqlite = header.toString('latin1').startsWith(HEADER.magic);
  if (!isSqlite || header.readInt32BE(HEADER.applicationIdAt) !== APPLICATION_ID) throw new InputError(NOT_OURS);
  checkFormat(header.readInt32BE(HEADER.userVersionAt));
}

function checkFormat(version: number): void {
  if (version <= FORMAT_VERSION) return;
  throw new InputError(
    `it has format ${version}, and this noryo-sim reads up to ${FORMAT_VERSION}. Upgrade noryo-sim.`,
  );
}

function migrate(database: Database.Database): Database.Database {
  const upgrade = database.transaction(() => {
    const version = database.pragma('user_version', { simple: true }) as number;
    checkFormat(version);
    if (version === FORMAT_VERSION) return;
    for (const migration of MIGRATIONS.slice(version)) database.exec(migration);
    database.pragma(`application_id = ${APPLICATION_ID}`);
    database.pragma(`user_version = ${FORMAT_VERSION}`);
  });
  upgrade.exclusive();
  return database;
}

function causeOf(error: unknown): string {
  const { code } = error as { code?: string };
  if (code?.startsWith('SQLITE_BUSY')) return IN_USE;
  if (code === 'EISDIR') return 'it is a folder. Name a file, such as noryo.db.';
  return error instanceof InputError ? error.message : `${messageOf(error)}. Check the path, or pick another file.`;
}
