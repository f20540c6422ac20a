import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Controls } from '../../src/server/control/controls.ts';
import { indentJson } from '../../src/tui/indent-json.ts';
import { DOWN, ENTER, ESC, expectToFit, LEFT, openTestUi, RIGHT } from './open-test-ui.ts';

const hasCurl = !(await execa('bash', ['-c', 'curl --version'], { reject: false })).failed;

async function billTwice({ control, create }, descriptor) {
  await control('POST', '/faults', { fault: 'settled-500' });
  for (const key of ['lost', 'again']) await create({ key: `${key}-${descriptor}`, fields: { descriptor } });
}

test('seven double bills cost 7 units, and come before errors that cost nothing', async () => {
  const ui = await openTestUi();
  const { screen, control, create } = ui;
  for (let row = 0; row < 9; row += 1) {
    await control('POST', '/faults', { fault: 'engine-error' });
    for (const key of ['a', 'b']) await create({ key: key + row, id: `tx-${row}`, fields: { descriptor: `OK${row}` } });
  }
  for (let row = 1; row <= 7; row += 1) await billTwice(ui, `SHOP${row}`);
  await screen.shows('7 wasted  billed 23 units');
  await screen.press('3');
  expect(screen.text).toMatch(/› error +billed-twice +7 units +×7 .*\n +error +key-changed +· +×9 /);
  await screen.press(RIGHT + RIGHT);
  expect(screen.text).toMatch(/lost-SHOP3.*finding 3 of 7/s);
  await screen.press(`/shop5 ERROR twice${ENTER}`);
  expect(screen.text).toMatch(/billed-twice +1 unit +×1 .*lost-SHOP5/s);
  expect(screen.text).not.toContain('key-changed');
  expect(screen.lines[0]).toContain('7 wasted');
});

test.each([
  ['its finding', '3'],
  ['the retry', '1'],
  ['a charge', `4${LEFT}`],
])('a double bill opened from %s shows both charges', async (_, keys) => {
  const { screen } = await openTestUi();
  await screen.press(`fsettled-500${ENTER}${ENTER}N`);
  await screen.shows('500 internal_error');
  await screen.press('R');
  await screen.shows('1 wasted');
  await screen.press(keys + ENTER);
  expect(screen.text).toContain('Billed twice: k1 (500 internal_error), k2 (200 OK)');
  expect(screen.text).toMatch(/k1 +500 internal_error +settled.* 1 .*\n.*k2 +200 OK +settled.* 1 /);
});

test('the filter takes several words in every tab, and keys act on what it leaves', async () => {
  const ui = await openTestUi({ columns: 100 });
  const { screen } = ui;
  for (const descriptor of ['UBER', 'TESCO']) await billTwice(ui, descriptor);
  await screen.press(`/internal  uber${ENTER}`);
  expect(screen.text).toMatch(/lost-UBER.*1 of 1/s);
  await screen.press(`4${LEFT}/uber LOST${ENTER}`);
  expect(screen.text).toMatch(/lost-UBER.*1 of 1/s);
  await screen.press(ENTER);
  expect(screen.text).toMatch(/› .*lost-UBER +500/);
  await screen.press(`Xec2/contention left${ENTER}x`);
  expect(screen.text).toMatch(/Nothing matches.*armed: engine-error ×1\n/s);
});

test('the descriptor, N and R show at 80 columns, beside long identifiers', async () => {
  const { screen, create } = await openTestUi();
  await screen.press('a');
  await create({ key: crypto.randomUUID(), id: crypto.randomUUID(), fields: { descriptor: 'CB CARREFOUR' } });
  await screen.shows(/CB CARREF.*500 internal_error.* ambiguous/);
  expect(screen.text).toMatch(/N key only.*R new key/s);
});

test('a call has one time in Attempts and in Store, with its date once the clock has moved', async () => {
  const { screen } = await openTestUi({ columns: 120 });
  await screen.press(`t${DOWN}${ENTER}n`);
  await screen.shows('200 OK');
  const shownMs = () => Date.parse(/› (\w{3} \d\d (\d{4} )?[\d:]{8})/.exec(screen.text)[1]);
  const arrivedMs = shownMs();
  await screen.press(`4${LEFT}`);
  expect(Math.abs(shownMs() - arrivedMs)).toBeLessThan(60_000);
});

test('an attempt shows its headers, and its JSON laid out', async () => {
  const { screen } = await openTestUi({ rows: 60, columns: 150 });
  await screen.press('n');
  await screen.shows('200 OK');
  await screen.press(ENTER);
  expect(screen.text).toMatch(/\n {5}"currency": "USD",.*content-type: application\/json/s);
});

test('laying out JSON changes only its spacing', () => {
  expect(indentJson('{"a":4.50, "a":["x, {\\"y",{}]}')).toBe(
    '{\n  "a": 4.50,\n  "a": [\n    "x, {\\"y",\n    {}\n  ]\n}',
  );
  expect(indentJson('{"a":1,')).toBe('{"a":1,');
});

test.skipIf(!hasCurl)('the curl command, copied from the screen, sends the same request', async () => {
  const { screen, create, server } = await openTestUi({ columns: 72, rows: 40 });
  const descriptor = `L'ÉTÉ $(echo x) \`y\` \\ 取引\u200b ${'long '.repeat(20)}`;
  await create({ key: 'k'.repeat(200), fields: { descriptor }, credential: 'sim_live_blue' });
  await screen.press('u');
  expectToFit(screen);
  const { stdout } = await execa('bash', ['-c', /^ curl (.*\\\n)+.*/m.exec(screen.text)[0]]);
  expect(stdout).toMatch(/Replayed: true/i);
  const [first, second] = new Controls(server.simulation, 'blue').journal().attempts;
  expect(second).toMatchObject({ key: first.key, body: first.body, environment: 'live' });
});

test('Z resets only the workspace in view, and only once the word is typed', async () => {
  const { screen, create, units } = await openTestUi();
  await create({ key: 'ours' });
  await create({ key: 'theirs', credential: 'sim_test_blue' });
  await screen.press(`wblue${ENTER}Z${ENTER}y${ENTER}`);
  expect(screen.text).toMatch(/Reset workspace blue\? This erases 1 attempt.*nothing was reset/s);
  await screen.press(`${ESC}1`);
  expect(await units('blue')).toBe(1);
  await screen.press(`Zreset${ENTER}`);
  expect(screen.text).toContain('No attempts yet');
  expect([await units('blue'), await units('default')]).toEqual([0, 1]);
});
