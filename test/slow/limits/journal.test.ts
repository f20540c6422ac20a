import { expect, test } from 'vitest';
import { Journal } from '../../../src/simulator/journal/journal.ts';
import { COFFEE, CREATE } from '../../support/simulator.ts';
import { capped, filled, MIB } from './capped.ts';

const keyed = (index, body, path = CREATE) => ({ path, headers: { 'Idempotency-Key': `k${index}` }, body });
const coffee = (index, fields) => JSON.stringify({ ...COFFEE, external_transaction_id: `tx-${index}`, ...fields });
const QUERY = `?q=${'x'.repeat(15_000)}`;

test('a journal keeps its latest 10,000 attempts, and counts the rest', async () => {
  const { control, flood } = await capped();
  await flood(10_050, (index) => keyed(index, '{}'));
  const { json } = await control('GET', '/attempts?limit=1');
  expect(json).toMatchObject({ total: 10_000, dropped: 50, attempts: [{ sequence: 51 }] });
});

test('the journals hold 128 MiB together, and the largest gives way', async () => {
  const { control, create, flood, memory } = await capped();
  await create({ key: 'k', credential: 'sim_test_quiet' });
  const before = await memory();
  // One wide character doubles the size of the whole text in memory.
  const body = filled('{"descriptor":"☕"', ' ', '}');
  expect(await flood(150, (index) => keyed(index, body))).toEqual([200]);

  expect((await memory()) - before).toBeLessThan(135 * MIB);
  const { json } = await control('GET', '/attempts?limit=0');
  expect(json).toMatchObject({ total: 63, dropped: 87 });
  expect((await control('GET', '/attempts?workspace=quiet')).json).toMatchObject({ total: 1, dropped: 0 });
});

test('a full journal is listed in one call', async () => {
  const { control, flood } = await capped();
  await flood(70, (index) => keyed(index, filled('{"descriptor":"☕"', '\n', '}')));
  expect((await control('GET', '/attempts')).json.attempts).toHaveLength(63);
});

const WIDE = { descriptor: 'я'.repeat(1000), external_transaction_id: 'я'.repeat(255) };

test.each([
  ['ordinary creates', 2000, (index) => keyed(index, coffee(index))],
  ['long descriptors', 1000, (index) => keyed(index, coffee(index, { descriptor: WIDE.descriptor }))],
  ['their refreshes', 1000, (index, id) => keyed(index, '', `${CREATE}/${id}/refresh`)],
  ['query strings', 1000, (index, id) => keyed(index, '', `${CREATE}${index % 2 ? `/${id}/refresh` : ''}${QUERY}`)],
  ['huge ids', 20, (index) => keyed(index, coffee(0, { external_transaction_id: `☕${index}`.padEnd(200_000) }))],
  ['errors that quote the body', 20, (index) => keyed(index, `{"☕":${'1'.repeat(500_000)}.}`)],
])('the journal accounts for the memory that %s take', async (_name, count, requestFor) => {
  const { control, create, flood, memory } = await capped(['--fault', 'hang:per=operation,probability=0']);
  const { id } = (await create({ body: WIDE })).json;
  await flood(count, (index) => requestFor(index, id));
  // The first control call loads express, which no reset frees.
  await control('GET', '/attempts?limit=1');
  const full = await memory();
  const journal = new Journal();
  for (const attempt of (await control('GET', '/attempts')).json.attempts) journal.add(attempt);

  // What a reset frees leaves out compiled code, which grows meanwhile.
  await control('POST', '/reset');
  const freed = full - (await memory());
  expect(journal.size).toBe(count + 1);
  expect(freed).toBeLessThan(journal.bytes * 1.1);
  // The journal counts two bytes a character and plain text takes one, so about half is freed. A leak frees nothing.
  expect(freed).toBeGreaterThan(journal.bytes / 3);
});

test('a workspace keeps its latest 100 requests that were no attempts', async () => {
  const { control, flood } = await capped();
  await flood(150, () => ({ path: `/${'x'.repeat(15_000)}` }));
  const { strays } = (await control('GET', '/attempts')).json;
  expect(strays.map(({ path }) => path.length)).toEqual(Array(100).fill(500));
});
