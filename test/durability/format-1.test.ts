// Users keep their databases, so every later version must pass this with the two fixture files as they are.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT, scratchFolder } from '../support/cli.ts';
import { simulator } from '../support/simulator.ts';

const FIXTURE = join(ROOT, 'test/fixtures/format-1');
/** What was sent to make the database, what was answered, and what the control API then listed. */
const { writtenAt, calls, listings } = JSON.parse(readFileSync(`${FIXTURE}.json`, 'utf8'));

// Keys expire by the wall clock, so it is stopped at the moment when the fixture was written.
const wall = vi.hoisted(() => ({ ms: 0 }));
vi.mock('../../src/base/time/real-time.ts', async (original) => ({ ...(await original()), wallMs: () => wall.ms }));

async function reopened() {
  const db = join(scratchFolder(), 'noryo.db');
  copyFileSync(`${FIXTURE}.db`, db);
  wall.ms = Date.parse(writtenAt);
  return simulator({ db });
}

test('a format-1 database lists the same charges, keys, transactions and clocks', async () => {
  const { control } = await reopened();
  for (const [path, listed] of Object.entries(listings))
    expect((await control('GET', path)).json).toMatchObject(listed);
});

test('its keys replay byte for byte', async () => {
  const { send } = await reopened();
  for (const { path, request, response } of calls.filter(({ request }) => request.key)) {
    expect(await send(path, request)).toMatchObject({ replayed: true, body: response });
  }
});

test('its transactions deduplicate once their keys have expired, and expire in their turn', async () => {
  const { send } = await reopened();
  for (const [days, expected] of [
    [1, { deduplicated: true }],
    [90, { code: 'result_content_expired' }],
  ]) {
    wall.ms += days * 24 * 60 * 60 * 1000;
    for (const { path, request } of calls.filter(({ request }) => request.body.includes('external_transaction_id'))) {
      expect((await send(path, request)).json).toMatchObject(expected);
    }
  }
});

test('it takes new calls', async () => {
  const { create, refresh, units } = await reopened();
  const before = await units();
  expect((await refresh(JSON.parse(calls[0].response).id, { key: 'new-1' })).json.revision).toBe(3);
  expect((await create({ key: 'new-2', id: 'new' })).status).toBe(200);
  expect(await units()).toBe(before + 2);
});
