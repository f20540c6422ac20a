import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startSimulator } from '../../../src/library/index.ts';
import { newDatabase } from '../../../src/noryo/store/driver.ts';
import { FORMAT_VERSION } from '../../../src/noryo/store/schema.ts';
import { cli, ROOT, scratchFolder, serve } from '../../support/cli.ts';
import { simulator } from '../../support/simulator.ts';

const PAGE_BYTES = 4096;

function ours(db) {
  copyFileSync(join(ROOT, 'test/fixtures/format-1.db'), db);
  return db;
}

function runSql(db, sql) {
  newDatabase(db).exec(sql).close();
}

function overwritePage(db, page) {
  writeFileSync(db, readFileSync(db).fill('junk', Math.max(100, page * PAGE_BYTES), (page + 1) * PAGE_BYTES));
}

/** Someone else's database as a crash leaves it, with commits that merely opening it would move out of its log. */
function crashedForeign(db) {
  const source = join(scratchFolder(), 'source.db');
  const open = newDatabase(source).exec('PRAGMA journal_mode = WAL; CREATE TABLE accounts (name)');
  for (const suffix of ['', '-wal']) copyFileSync(source + suffix, db + suffix);
  open.close();
}

function contents(folder) {
  const bytesOf = (path) => (statSync(path).isFile() ? readFileSync(path, 'base64') : 'a folder');
  return readdirSync(folder, { recursive: true }).map((name) => [name, bytesOf(join(folder, name))]);
}

async function expectRefusal(db, cause) {
  const { exitCode, stderr } = await cli(['--port', '0', '--db', db], { timeout: 50_000 });
  expect(stderr).toMatch(/^error: cannot use the database .*$/);
  expect(stderr).toContain(cause);
  expect(exitCode).toBe(2);
}

const foreign = (db) => runSql(db, 'CREATE TABLE accounts (name)');

test.each([
  ['a newer format', (db) => runSql(ours(db), `PRAGMA user_version = ${FORMAT_VERSION + 1}`), 'Upgrade noryo-sim'],
  ["someone else's database", foreign, 'not a noryo-sim database'],
  ['the same, named with a trailing space', foreign, 'not a noryo-sim database', ' '],
  ['the same, after its owner crashed', crashedForeign, 'not a noryo-sim database'],
  ['a text file', (db) => writeFileSync(db, 'notes'), 'not a noryo-sim database'],
  ['a database cut short', (db) => truncateSync(ours(db), 3 * PAGE_BYTES), 'damaged'],
  ['a database with a damaged schema', (db) => overwritePage(ours(db), 0), 'damaged'],
  ['a database with a damaged table', (db) => overwritePage(ours(db), 1), 'damaged'],
  ['a database that lacks a table', (db) => runSql(ours(db), 'DROP TABLE charges'), 'damaged'],
  ['a folder', (db) => mkdirSync(db), 'it is a folder'],
  ['a file in a missing folder', () => {}, 'its folder does not exist', '/noryo.db'],
])('%s is refused and left as it was', async (_name, prepare, cause, suffix = '') => {
  const folder = scratchFolder();
  const db = join(folder, 'noryo.db');
  prepare(db);
  const before = contents(folder);
  await expectRefusal(db + suffix, cause);
  expect(contents(folder)).toEqual(before);
});

test('a database in use is refused and left as it was, and a clean stop leaves one file', async () => {
  const folder = scratchFolder();
  const db = join(folder, 'noryo.db');
  const owner = await serve(['--db', db]);
  await owner.create({ key: 'k' });
  const before = contents(folder);
  await expectRefusal(db, 'another simulator is using it');
  expect(contents(folder)).toEqual(before);

  expect((await owner.create({ key: 'k' })).replayed).toBe(true);
  owner.child.kill('SIGTERM');
  await owner.child;
  expect(readdirSync(folder)).toEqual(['noryo.db']);
});

test('a second simulator in the same process is refused, and does not cost the first its lock', async () => {
  const db = ours(join(scratchFolder(), 'noryo.db'));
  await simulator({ db });
  await expect(startSimulator({ db })).rejects.toThrow('another simulator is using it');
  await expectRefusal(db, 'another simulator is using it');
});
