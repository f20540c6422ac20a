import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type Database from 'better-sqlite3';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { printable } from '../../base/input/printable.ts';
import { newDatabase } from './driver.ts';
import { readHeader } from './read-header.ts';
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS } from './schema.ts';

const IN_USE = 'another simulator is using it. Stop that one, or pick another file.';
const NOT_OURS = 'it is not a noryo-sim database. Pick a new file name.';
const DAMAGED = 'it is damaged. Restore a copy, or pick a new file name.';
const HEADER = { bytes: 100, magic: 'SQLite format 3\0', userVersionAt: 60, applicationIdAt: 68 };

// A commit that splits a page searches the whole page cache, so a small cache is quicker than a large one.
const CACHE_PAGES = 300;
// Each checkpoint waits for the disk, and writes a page once however often it has changed.
const CHECKPOINT_PAGES = 10_000;

// Checking every page takes time in proportion to the file, so a larger one is taken on trust.
const MAX_CHECKED_BYTES = 32 * 1024 * 1024;

/** Opens our database, in memory if there is no file. A file that we cannot use is left as it was. */
export function openDatabase(file?: string): Database.Database {
  if (file === undefined || file === ':memory:') return migrate(inMemory());
  let database: Database.Database | undefined;
  // The driver trims the name, and the file that it opens must be the one that was checked.
  const path = resolve(file).trim();
  try {
    if (existsSync(path)) checkExisting(path);
    else if (!existsSync(dirname(path))) throw new InputError('its folder does not exist. Create the folder first.');
    database = newDatabase(path, { timeout: 0 });
    database.pragma('locking_mode = EXCLUSIVE');
    // Before WAL, so that a new file's own header carries our marks from its first commit.
    migrate(database, checkIntact);
    database.pragma('journal_mode = WAL');
    // A commit then outlives the process, however it dies. Only a power cut can lose the last ones.
    database.pragma('synchronous = NORMAL');
    database.pragma(`cache_size = ${CACHE_PAGES}`);
    database.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    return database;
  } catch (error) {
    database?.close();
    throw new InputError(`cannot use the database ${printable(file)}: ${causeOf(error)}`);
  }
}

/** A `:memory:` database lives in its page cache, and so slows down as it grows. One in a buffer does not. */
function inMemory(): Database.Database {
  const database = newDatabase(Buffer.alloc(0));
  // Every page that a settlement touches is copied twice.
  database.pragma('page_size = 2048');
  database.pragma('locking_mode = EXCLUSIVE');
  database.pragma(`cache_size = ${CACHE_PAGES}`);
  return database;
}

/** Reads the header itself: even opening someone else's database could checkpoint it. */
function checkExisting(file: string): void {
  const stats = statSync(file);
  if (stats.isDirectory()) throw new InputError('it is a folder. Name a file, such as noryo.db.');
  if (!stats.isFile()) throw new InputError(NOT_OURS);
  accessSync(file, constants.R_OK | constants.W_OK);
  if (stats.size === 0) return;
  const header = Buffer.concat([readHeader(file, HEADER.bytes)], HEADER.bytes);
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

/** If `check` throws, the upgrade is undone. */
function migrate(database: Database.Database, check?: (upgraded: Database.Database) => void): Database.Database {
  const upgrade = database.transaction(() => {
    const version = database.pragma('user_version', { simple: true }) as number;
    checkFormat(version);
    if (version < FORMAT_VERSION) {
      for (const migration of MIGRATIONS.slice(version)) database.exec(migration);
      database.pragma(`application_id = ${APPLICATION_ID}`);
      database.pragma(`user_version = ${FORMAT_VERSION}`);
    }
    check?.(database);
  });
  upgrade.exclusive();
  return database;
}

/** Damage found later would surface as a failed attempt, in the middle of someone's test. */
function checkIntact(database: Database.Database): void {
  const fresh = openDatabase();
  const [expected, found] = [columnsOf(fresh), new Set(columnsOf(database))];
  fresh.close();
  const isWhole = expected.every((column) => found.has(column));
  const isSmall = statSync(database.name).size <= MAX_CHECKED_BYTES;
  if (!isWhole || (isSmall && database.pragma('quick_check(1)', { simple: true }) !== 'ok'))
    throw new InputError(DAMAGED);
}

function columnsOf(database: Database.Database): unknown[] {
  const query = `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`;
  return database.prepare(query).pluck().all();
}

function causeOf(error: unknown): string {
  const { code = '' } = error as { code?: string };
  if (code.startsWith('SQLITE_BUSY')) return IN_USE;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return DAMAGED;
  if (/^SQLITE_(FULL|IOERR)/.test(code)) return `${messageOf(error)}. Free some disk space, or pick another file.`;
  return error instanceof InputError
    ? error.message
    : `${printable(messageOf(error))}. Check the path, or pick another file.`;
}
