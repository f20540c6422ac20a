import { expect, onTestFinished, test, vi } from 'vitest';
import { KEYS } from '../../src/tui/keys.ts';
import { ENTER, ESC, expectToFit, openTestUi, PAGE_DOWN, RIGHT } from './open-test-ui.ts';
import { LEAVE_SCREEN } from './virtual-terminal.ts';

test.each([
  [72, 16],
  [80, 24],
  [160, 48],
])('every view fits %ix%i', async (columns, rows) => {
  const { screen, create } = await openTestUi({ columns, rows });
  expectToFit(screen);
  await screen.press(`fsettled-500${ENTER}always${ENTER}${'e'.repeat(50)}w${'w'.repeat(64)}${ENTER}wall${ENTER}`);
  for (let count = 0; count < 60; count += 1) {
    const credential = `sim_live_${'w'.repeat(64)}`;
    await create({ key: `${count}`.padEnd(255, 'k'), id: `${count % 55}`.padEnd(255, '取'), credential });
  }
  const tour = ['1', ENTER, PAGE_DOWN, '2', '3', ENTER, '4', RIGHT, RIGHT, '?', 'u', 'f', `contention${ENTER}`];
  const dialogs = [`${'9'.repeat(500)}${ENTER}`, `${ESC}l`, `${ESC}t`, `${ESC}w`, `${ESC}/${'取'.repeat(200)}`, ENTER];
  for (const keys of [...tour, ...dialogs]) {
    await screen.press(keys);
    expectToFit(screen);
  }
});

test('a terminal that is too small says so, until it is resized', async () => {
  const { screen } = await openTestUi({ columns: 60, rows: 10 });
  expect(screen.text).toContain('too small: 60x10');
  screen.resize(100, 30);
  await screen.shows('No attempts yet');
  expectToFit(screen);
});

test('the help has a line for every key that the table explains', async () => {
  const { screen } = await openTestUi();
  await screen.press('?');
  const explained = Object.values(KEYS).flatMap((bindings) => bindings.flatMap(({ help }) => help ?? []));
  expect(explained.length).toBeGreaterThan(20);
  expect(explained.filter((help) => !screen.text.includes(help))).toEqual([]);
});

test('a generated control token is shown', async () => {
  const { screen, server } = await openTestUi({ generatedToken: 'f'.repeat(32) });
  expect(screen.text).toContain(`control token ${server.generatedToken}`);
  expectToFit(screen);
});

test("the simulator's own error is shown", async () => {
  const { screen, server, create } = await openTestUi({ columns: 120 });
  vi.spyOn(server.simulation.store, 'findKey').mockImplementation(() => {
    throw new Error('out of order');
  });
  await create({ key: 'k' });
  await screen.shows(/500 simulator_error.*no injected fault: out of order/s);
});

test('only the lines that changed are written, and an idle UI has no timer running', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { screen } = await openTestUi();
  await screen.press('hn');
  await screen.shows('held at engine');
  await vi.waitFor(() => expect(vi.getTimerCount()).toBe(0), 30_000);
  await screen.press('z');
  screen.written = '';
  await screen.press('z');
  expect(screen.written).toBe('');
  await screen.press('e');
  expect(screen.written).toContain('engine-error');
  expect(screen.written).not.toContain('noryo-sim');
});

test.each(['q', '\x03', 'f\x03'])('%j restores the terminal and leaves a summary', async (keys) => {
  const { screen, server } = await openTestUi();
  await screen.press('nn');
  await screen.shows('billed 2 units');
  await screen.press(`${keys}e`);
  expect(server.simulation.isClosed).toBe(true);
  expect(screen.isRaw).toBe(false);
  expect(screen.written.split(LEAVE_SCREEN)[1]).toBe('noryo-sim served 2 attempts and billed 2 units, with seed 7.\n');
});

test('the summary says that it leaves out what was reset', async () => {
  const { screen } = await openTestUi();
  await screen.press('n');
  await screen.shows('billed 1 unit');
  await screen.press('Zreset\rq');
  expect(screen.written.split(LEAVE_SCREEN)[1]).toContain('billed 0 units, besides what was reset, with seed 7.');
});
