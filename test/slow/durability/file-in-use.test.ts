import { once } from 'node:events';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { newDatabase } from '../../../src/noryo/store/driver.ts';
import { cli, ROOT, scratchFolder, serve } from '../../support/cli.ts';
import { simulator } from '../../support/simulator.ts';

const newFile = () => join(scratchFolder(), 'noryo.db');

test('a worker thread that is refused the file does not cost its owner the lock', async () => {
  const db = newFile();
  await (await simulator({ db })).create({ key: 'k' });
  const library = JSON.stringify(join(ROOT, 'dist/index.cjs'));
  const worker = new Worker(`require(${library}).startSimulator(${JSON.stringify({ db })})`, { eval: true });
  const [refusal] = await once(worker, 'error');
  expect(refusal.message).toContain('another simulator is using it');
  await worker.terminate();
  const { stderr } = await cli(['--port', '0', '--db', db], { timeout: 20_000 });
  expect(stderr).toContain('another simulator is using it');
});

test.each([
  ['deleted', (db) => rmSync(db)],
  ['replaced', (db) => [renameSync(db, `${db}.old`), writeFileSync(db, '')]],
])('serve says that its file was %s, and exits 2', async (_how, lose) => {
  const db = newFile();
  const { child } = await serve(['--db', db]);
  lose(db);
  child.kill('SIGTERM');
  expect(await child).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/^error: .* was deleted, moved.*$/) });
});

test('the library warns of a deleted file while it still serves', async () => {
  const db = newFile();
  await simulator({ db });
  rmSync(db);
  expect((await once(process, 'warning'))[0].message).toContain('was deleted');
});

test('a large file is not read through at start-up, and a call that meets damage in it says so', async () => {
  const db = newFile();
  await (await simulator({ db })).close();
  newDatabase(db).exec('CREATE TABLE padding AS SELECT zeroblob(40000000)').close();
  writeFileSync(db, readFileSync(db).fill('junk', 4096, 8192));
  const { json } = await (await simulator({ db })).create({ key: 'k' });
  expect(json).toMatchObject({ code: 'simulator_error', detail: expect.stringContaining('damaged') });
});
