import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startSimulator } from '../../src/library/index.ts';
import { scratchFolder } from '../support/cli.ts';
import { client } from '../support/simulator.ts';
import { ENTER, expectToFit, openTestUi, UP } from './open-test-ui.ts';

test('a held call is released alone, into the fault that was picked for it', async () => {
  const { screen } = await openTestUi();
  await screen.press('hhnn');
  await screen.shows('2 held');
  await screen.press(`${UP}e `);
  await screen.shows(/tx-1 .*503 engine_error.*\n.*tx-2 .*held at engine/);
  await screen.press('Ga ');
  await screen.shows(/tx-2 .*500 internal_error/);
  expect(screen.text).toContain('armed: nothing');
});

test('a fault that comes before the hold is refused', async () => {
  const { screen } = await openTestUi({
    faults: [{ fault: 'hold', at: 'delivery', times: 1, skip: 0, per: 'workspace' }],
  });
  await screen.press('n');
  await screen.shows('1 held');
  await screen.press('e');
  expect(screen.text).toContain('held at delivery, and engine-error strikes before that');
});

test('a retry shows its pause and its mistake, 5xx finds the failure, and z clears both', async () => {
  const { screen } = await openTestUi();
  await screen.press('eN');
  await screen.shows('503 engine_error');
  await screen.press('R');
  await screen.shows(/k2 +\d+(ms|\.\ds) +200 OK +settled +1 ✗/);
  await screen.press(`/5xx${ENTER}`);
  expect(screen.text).toMatch(/503 engine_error/);
  expect(screen.text).not.toMatch(/200 OK/);
  await screen.press('z');
  expect(screen.text).toMatch(/billed 1 unit.*3 Findings {2}.*No attempts yet/s);
});

test('a retry with a new key opens with the attempt before it, though it cost nothing', async () => {
  const { screen } = await openTestUi();
  await screen.press('eN');
  await screen.shows('503 engine_error');
  await screen.press('R');
  await screen.shows('✗');
  await screen.press(ENTER);
  expect(screen.text).toMatch(/2 attempts.*k1 +503.*k2 +200/s);
});

test('a call that is never retried is found once it has gone quiet, until its retry comes', async () => {
  const { screen } = await openTestUi();
  await screen.press('en');
  await screen.shows('503 engine_error');
  await screen.press('3');
  await vi.waitFor(() => expect(screen.text).toContain('never-retried'), 20_000);
  await screen.press('r3');
  await screen.shows('No findings so far');
});

test('at 80 columns a real call keeps its transaction id, and opens on its bodies', async () => {
  const { screen, create } = await openTestUi();
  await create({ id: 'tx-4711', key: crypto.randomUUID() });
  await screen.shows('tx-4711');
  expect(screen.text).not.toContain('curl -i');
  await screen.press(ENTER);
  expect(screen.text).toMatch(/"descriptor":.*Blue Bottle Coffee/s);
  expectToFit(screen);
});

function enterScratchFolder() {
  const before = process.cwd();
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(before));
}

test('T is in the footer at 80 columns, and shows no test if no fault struck', async () => {
  enterScratchFolder();
  const { screen, create } = await openTestUi();
  expect(screen.text).toContain('T test');
  await create({ key: 'one' });
  await screen.press('T');
  expect(screen.text).toContain('No fault for a test to arm. Saved ./noryo-sim-scenario.yaml');
  expect(screen.text).not.toContain('sim.verify');
});

test('T replaces no file, and its scenario fails the client until that is fixed', async () => {
  enterScratchFolder();
  writeFileSync('noryo-sim-scenario.yaml', 'mine');
  const enrich = async ({ create }, keys) => {
    for (const key of keys) await create({ key });
  };
  const { screen, ...calls } = await openTestUi();
  await screen.press('a');
  await enrich(calls, ['one', 'two']);
  await screen.press('T');
  const [, file] = /sim\.scenario\('(.*)'\)/.exec(screen.text);
  expect(readFileSync('noryo-sim-scenario.yaml', 'utf8')).toBe('mine');

  async function verdictWith(keys) {
    await using sim = await startSimulator({ scenario: file });
    await enrich(client(sim), keys);
    return (await sim.report()).verdict;
  }
  expect([await verdictWith(['a', 'b']), await verdictWith(['a', 'a'])]).toEqual(['fail', 'pass']);
});

test("T leaves out the calls made by hand, and says how many of the app's came before the fault", async () => {
  enterScratchFolder();
  const { screen, create } = await openTestUi();
  await screen.press('n');
  await screen.shows('200');
  await create({ key: 'first', body: { descriptor: 'LIDL', external_transaction_id: 'first' } });
  await screen.press('a');
  for (const key of ['one', 'two']) await create({ key });
  await screen.shows('✗ billed-twice  ! one-identifier  3 shows the fix');
  await screen.press('T');
  expect(readFileSync('noryo-sim-scenario.yaml', 'utf8')).toMatch(/nth: 2\b/);
  expect(screen.text).toContain('The first fault came after 1 other call,');
});

test('a spent one-press rule stays spent when its workspace is disarmed', async () => {
  const { screen, control } = await openTestUi();
  await screen.press('en');
  await screen.shows('503 engine_error');
  await control('DELETE', '/faults');
  expect((await control('GET', '/faults?workspace=*')).json.faults).toEqual([]);
});
