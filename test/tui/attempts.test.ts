import { execa } from 'execa';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { BACKSPACE, DOWN, ENTER, ESC, expectToFit, openTestUi, PAGE_UP, UP } from './open-test-ui.ts';

const hasCurl = !(await execa('sh', ['-c', 'curl --version'], { reject: false })).failed;

function curlOn({ text }) {
  return /^ curl (.*\\\n)+.*/m.exec(text)[0];
}

test.skipIf(!hasCurl)('a, then the curl command twice, gives a 500, a 200 and one unit', async () => {
  const { screen } = await openTestUi();
  await screen.press('a');
  expect((await execa('sh', ['-c', curlOn(screen)])).stdout).toMatch(/^HTTP\/1.1 500/);
  await screen.shows('500 internal_error');
  expect((await execa('sh', ['-c', curlOn(screen)])).stdout).toMatch(/^HTTP\/1.1 200/);
  await screen.shows(/key-a +tx-a +\S+s +200/);
  expect(screen.lines[0]).toContain('billed 1 unit');
});

test.skipIf(!hasCurl).each(['mine', 'w'.repeat(64)])(
  'the curl command reaches the workspace in view: %s',
  async (name) => {
    const { screen, units } = await openTestUi();
    await screen.press(`w${name}${ENTER}u`);
    await execa('sh', ['-c', curlOn(screen)]);
    expect(await units(name)).toBe(1);
    expectToFit(screen);
  },
);

test('a retry typed before its sample has arrived retries that sample', async () => {
  const { screen } = await openTestUi();
  await screen.press('n');
  await screen.shows(/k1 +tx-1 +200 OK/);
  await screen.press('nR');
  await screen.shows(/k3 +tx-2 +200/);
});

test('n sends both identifiers, r replays, and R is deduplicated', async () => {
  const { screen } = await openTestUi();
  await screen.press('n');
  await screen.shows(/k1 +tx-1 +200 OK +settled.* 1/);
  await screen.press('r');
  await screen.shows(/k1 +tx-1 +200 replayed +replayed.* ·/);
  await screen.press('R');
  await screen.shows(/k2 +tx-1 +200 deduplicated +deduplicated.* ·/);
  expect(screen.lines[0]).toContain('billed 1 unit');
});

test('r retries the selected attempt, and says so if there is none', async () => {
  const { screen } = await openTestUi();
  await screen.press('r');
  expect(screen.text).toContain('No attempt is selected');
  await screen.press('nN');
  await screen.shows('billed 2 units');
  await screen.press('gr');
  await screen.shows(/› .*k1 +tx-1 +200 replayed/);
});

test.each([
  ['a key that is not ASCII', { key: 'cl\xe9\t1' }, /(400 invalid_idem.*\n.*){2}/],
  ['no identifier', {}, /(400 identifier_required.*\n.*){2}/],
  ['a body that is not JSON', { key: 'k', body: Buffer.from([0xff, 0]) }, /(400 invalid_request.*\n.*){2}/],
])('r retries an attempt with %s, and meets the same refusal', async (_, call, twice) => {
  const { screen, create } = await openTestUi({ columns: 100 });
  await create(call);
  await screen.press('r');
  await screen.shows(twice);
});

test('a sample does not replay one from an earlier run on the same database', async () => {
  const db = `${scratchFolder()}/sim.db`;
  const first = await openTestUi({ db });
  await first.screen.press('n');
  await first.screen.shows('billed 1 unit');
  await first.server.close();
  const { screen } = await openTestUi({ db });
  await screen.press('n');
  await screen.shows(/k2 +tx-2 +200 OK/);
});

test('an attempt shows from its arrival, and Space releases it', async () => {
  const { screen } = await openTestUi({ settings: { keyWaitBound: '1h' } });
  await screen.press('hn');
  await screen.shows(/waiting… +held at engine/);
  expect(screen.text).toContain('1 held: Space releases');
  await screen.press('r');
  await screen.shows('awaits its key');
  await screen.press(' ');
  await screen.shows(/200 OK.*\n.*200 replayed/);
});

test('a request that is no attempt shows in its place', async () => {
  const { screen, send, create } = await openTestUi();
  await create({ key: 'before' });
  await send('/v1/enrich');
  await create({ key: 'after' });
  await screen.shows(/before.*\n.*no attempt: POST \/v1\/enrich: wrong path\n.*after/);
});

test('moving up pauses following, and G resumes it', async () => {
  const { screen, create } = await openTestUi();
  for (let number = 1; number <= 40; number += 1) await create({ key: `key-${number}` });
  await screen.shows('following · 40 of 40');
  await screen.press(`${UP}kk${DOWN}`);
  await create({ key: 'key-41' });
  await screen.shows('paused, G follows · 38 of 41');
  expect(screen.text).toMatch(/› .*key-38 /);
  await screen.press(PAGE_UP);
  expect(screen.text).toMatch(/› .*key-23 /);
  await screen.press('g');
  expect(screen.text).toMatch(/› .*key-1 /);
  await screen.press('G');
  expect(screen.text).toMatch(/› .*key-41 /);
  expect(screen.text).toContain('following');
});

test('a paused list stays readable after the journal has dropped it', async () => {
  const { screen, create } = await openTestUi({ settings: { journalLimit: 3 } });
  for (const key of ['one', 'two', 'three']) await create({ key });
  await screen.press('k');
  for (const key of ['four', 'five', 'six']) await create({ key });
  await screen.shows('3 dropped');
  expect(screen.text).toMatch(/one.*\n › .*two.*\n.*three/);
  await screen.press('G');
  expect(screen.text).toMatch(/four.*\n.*five.*\n › .*six/);
});

test('the filter finds text as typed, request ids too, and Esc clears it', async () => {
  const { screen, create } = await openTestUi({ columns: 120 });
  const { headers } = await create({ key: 'first' });
  await create({ key: 'second(1)' });
  await screen.press(`/${headers['noryo-request-id']}${ENTER}`);
  expect(screen.text).toMatch(/› .*first/);
  expect(screen.text).not.toContain('second');
  await screen.press('/D(1q');
  expect(screen.text).toContain('Nothing matches /D(1q');
  await screen.press(BACKSPACE + ENTER);
  expect(screen.text).toMatch(/› .*second/);
  expect(screen.text).not.toContain('first');
  await screen.press(ESC);
  await screen.shows(/first.*\n.*second/);
});

test('escapes, controls and invisible characters show as text', async () => {
  const { screen, create } = await openTestUi({ columns: 200 });
  await create({ id: '\x1b[2J\x07\u200b\n', fields: { descriptor: 'A\x1b]0;x\x07\u202e' } });
  await screen.shows('\\x1b[2J\\x07\\u200b\\n');
  expect(screen.text).toContain('A\\x1b]0;x\\x07\\u202e');
  for (const keys of [ENTER, '3', '4', '\x1b[C', '\x1b[C']) await screen.press(keys);
  for (const raw of ['\x1b[2J', '\x1b]', '\x07', '\u200b', '\u202e']) expect(screen.written).not.toContain(raw);
});

test.each([72, 80, 160])('wide characters and long identifiers keep the columns at %i wide', async (columns) => {
  const { screen, create } = await openTestUi({ columns });
  const ids = ['short', '取引'.repeat(127), 'x'.repeat(255), '🧾'.repeat(255), 'e\u0301'.repeat(100), '👩‍💻❤️'];
  for (const [index, id] of ids.entries()) {
    await create({ key: `${index}`.repeat(255), id, fields: { descriptor: `CAFE ${id}` } });
  }
  await screen.shows('billed 6 units');
  const offsets = screen.lines
    .flatMap((line) => /^(.*)(200 OK|client saw)/.exec(line)?.[1] ?? [])
    .map((text) => stringWidth(text));
  expect(offsets).toEqual(Array(7).fill(offsets[0]));
  expectToFit(screen);
});
