import { expect, test } from 'vitest';
import { DOWN, ENTER, ESC, expectToFit, LEFT, openTestUi, PAGE_DOWN, RIGHT, UP } from './open-test-ui.ts';

test('with the keyboard alone: a double bill, its finding, and the keys expiring', async () => {
  const { screen, server } = await openTestUi();
  await screen.press(`fsettled${ENTER}${ENTER}N`);
  await screen.shows(/k1 +500 internal_error +settled/);
  await screen.press('R');
  await screen.shows('billed 2 units');
  await screen.press('3');
  await screen.shows(/› error +billed-twice +1/);
  expect(screen.text).toMatch(/k1 .*500 internal_error.*\n.*k2 .*200 OK.*\n fix /s);
  await screen.press('4');
  expect(screen.text).toMatch(/k1 +2[34]h.*\n.*k2 +2[34]h/);
  await screen.press(`t${DOWN}${ENTER}`);
  expect(screen.text).toMatch(/clock \+25h.*k1 +expired.*k2 +expired/s);
  await server.close();
  expect(screen.written).toMatch(/billed 2 units, with seed 7.\n {2}error: billed-twice, 1 unit wasted\n/);
});

test('findings are those of the workspace in view', async () => {
  const { screen } = await openTestUi();
  await screen.press('N');
  await screen.shows('Findings (1)');
  await screen.press('3');
  expect(screen.text).toContain('one-identifier');
  await screen.press(`wother-team${ENTER}`);
  expect(screen.text).toContain('No findings so far');
});

test('the keys that the empty Findings tab suggests make a finding, and Enter opens its operation', async () => {
  const { screen } = await openTestUi();
  await screen.press('3');
  expect(screen.text).toContain('press d, n, then R');
  await screen.press('dn');
  await screen.shows('connection reset');
  await screen.press('R3');
  await screen.shows(/error +key-changed.*200 deduplicated/s);
  await screen.press(ENTER);
  expect(screen.text).toContain('Operation tx-1  2 attempts, 1 unit  key-changed');
  await screen.press(PAGE_DOWN.repeat(5));
  expect(screen.text).toMatch(/fix .*rule +D22/s);
  await screen.press(ESC);
  await screen.shows('what happened');
});

test('the operation shows its own attempts, and the result that the client never received', async () => {
  const { screen, create } = await openTestUi({ columns: 160, rows: 48 });
  await screen.press(`fsettled${ENTER}${ENTER}`);
  const lost = await create({ key: 'ours', id: 'tx' });
  await create({ key: 'unrelated' });
  await screen.press(UP + ENTER);
  expect(screen.text).not.toContain('unrelated');
  expect(screen.text).toContain(`Request ${lost.headers['noryo-request-id']}`);
  expect(screen.text).toMatch(/Client saw 500 internal_error +Noryo did settled.*, billed 1 unit/);
  expect(screen.text).toMatch(/has not received.*"name": "Blue Bottle Coffee"/s);
  await screen.press('r');
  await screen.shows(/2 attempts, 1 unit.*200 replayed/s);
  await screen.press(DOWN);
  expect(screen.text).toContain('Noryo-Idempotency-Replayed: true');
  expect(screen.text).not.toContain('has not received');
});

test('the waterfall shows a twin waiting while the first attempt is in the engine', async () => {
  const { screen } = await openTestUi({ columns: 120, settings: { keyWaitBound: '1h' } });
  await screen.press('hn');
  await screen.shows('held at engine');
  await screen.press(`${ENTER}r`);
  await screen.shows(/held at engine.* ·*░*█{20,}.*\n.*awaits its key.* ·*░{10,}/);
  await screen.press(' ');
  await screen.shows(/█ engine \S+ +▄ settlement \S+ +▒ delivery/);
});

test('a huge body is shown in part, and says so', async () => {
  const { screen, create } = await openTestUi({ columns: 120, rows: 60 });
  await create({ key: 'k', fields: { note: 'x'.repeat(900_000) } });
  await screen.press(ENTER);
  expect(screen.text).toMatch(/and 897,\d+ more characters/);
  expectToFit(screen);
});

test('the Store lists transactions and charges', async () => {
  const { screen } = await openTestUi({ columns: 100 });
  await screen.press('n');
  await screen.shows('billed 1 unit');
  await screen.press(`4${RIGHT}`);
  expect(screen.text).toMatch(/tx-1 +(89d23h|90d) +SQ \*BLUE BOTTLE 0421 +Blue Bottle Coffee/);
  await screen.press(`t91d${ENTER}`);
  expect(screen.text).toMatch(/tx-1 +expired/);
  await screen.press(LEFT + LEFT);
  expect(screen.text).toMatch(/k1 +tx-1 +SQ \*BLUE BOTTLE 0421 +1 +default +create/);
});
