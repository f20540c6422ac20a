import { expect, test } from 'vitest';
import { filtered } from '../../src/tui/filter.ts';
import { ENTER, openTestUi } from './open-test-ui.ts';

const ROWS = {
  a: ['tx-7', 'UBER *TRIP', '500 internal_error'],
  b: ['tx-70', 'UBER', '200 OK'],
  c: ['tx-8', 'UBEREATS', '200 replayed'],
};

test.each([
  ['tx-7', 'a'],
  ['tx-', 'abc'],
  ['"tx-7", 500', 'a'],
  ['"tx-"', ''],
  ['uber', 'ab'],
  ['"uber *trip"', 'a'],
  ['"UBER"', 'b'],
  ['!200', 'a'],
  ['ube !"tx-8" !', 'ab'],
  ['"tx-8', 'c'],
  ['*TRIP (', ''],
])('%s finds %j', (filter, found) => {
  expect(filtered(Object.keys(ROWS), filter, (name) => ROWS[name]).join('')).toBe(found);
});

test("a result's id finds its create and its refresh", async () => {
  const { screen, create, refresh } = await openTestUi({ columns: 120 });
  const { id } = (await create({ key: 'mine', id: 'tx-1' })).json;
  await create({ key: 'other' });
  await refresh(id, { key: 'again' });
  await screen.press(`/${id}${ENTER}`);
  await screen.shows(/mine.*\n.*again/);
  expect(screen.text).not.toContain('other');
});
