import { expect, test } from 'vitest';
import { Controls } from '../../src/server/control/controls.ts';
import { FAULT_NAMES } from '../../src/simulator/faults/list.ts';
import { parseRule } from '../../src/simulator/faults/parse-rule.ts';
import { BACKSPACE, DOWN, ENTER, ESC, LEFT, openTestUi, RIGHT } from './open-test-ui.ts';

const armed = ({ text }) => /armed: (.*)/.exec(text)[1];

test.each([
  ['e', 'engine-error'],
  ['s', 'slow-engine'],
  ['c', 'contention'],
  ['a', 'ambiguous-500'],
  ['d', 'drop-response'],
])('%s arms %s once more, and its capital toggles always', async (key, fault) => {
  const { screen } = await openTestUi();
  await screen.press(key + key + key.toUpperCase());
  expect(armed(screen)).toBe(`${fault} ×2, ${fault} always`);
  await screen.press(key.toUpperCase());
  expect(armed(screen)).toBe(`${fault} ×2`);
});

test('armed: shows what is left to fire, in order', async () => {
  const { screen, create } = await openTestUi();
  await screen.press('eece');
  expect(armed(screen)).toBe('engine-error ×2, contention ×1, engine-error ×1');
  await create({ key: 'k' });
  await screen.shows('armed: engine-error ×1, contention ×1, engine-error ×1');
  for (let count = 0; count < 3; count += 1) await create({ key: 'k' });
  await screen.shows('armed: nothing\n');
});

test.each(['default', 'bob'])(
  "a key's fault hits the next call, here from %s, and is then gone, even after a reset",
  async (first) => {
    const { screen, create, control } = await openTestUi();
    const statusIn = async (workspace) => (await create({ key: 'k', credential: `sim_test_${workspace}` })).status;
    await screen.press('e');
    await control('POST', '/reset?workspace=*');
    expect([await statusIn(first), await statusIn('default'), await statusIn('bob'), await statusIn('eve')]).toEqual([
      503, 200, 200, 200,
    ]);
    await screen.shows('armed: nothing\n');
    expect((await control('POST', `/reset?workspace=${first}`)).status).toBeLessThan(300);
    expect([await statusIn(first), (await control('GET', '/faults?workspace=*')).body]).toEqual([
      200,
      expect.not.stringContaining('engine-error'),
    ]);
  },
);

test('a spent rule for all workspaces is shown for as long as it can fire in another', async () => {
  const { screen, create } = await openTestUi({ faults: [parseRule('engine-error')] });
  await screen.press('n');
  await screen.shows('503 engine_error');
  expect(armed(screen)).toBe('nothing');
  expect((await create({ key: 'k', credential: 'sim_test_bob' })).status).toBe(503);
  await screen.shows('armed: where not yet spent: engine-error ×1');
  await screen.press(`wbob${ENTER}`);
  expect(armed(screen)).toBe('nothing');
});

test.each([
  [{ fault: 'rate-limit', limit: '5/s' }, 'rate-limit over 5/s'],
  [{ fault: 'trickle-body', for: '10s' }, 'trickle-body for 10s'],
  [{ fault: 'engine-error', for: '10s', probability: 0.3 }, 'engine-error 30% for 10s'],
])('armed: describes %j', async (rule, text) => {
  const { screen, control } = await openTestUi();
  await control('POST', '/faults', rule);
  await screen.shows(`armed: ${text}\n`);
});

test("the end of a rule's time shows with no key pressed", async () => {
  const { screen, control, create } = await openTestUi();
  await control('POST', '/faults', { fault: 'engine-error', for: '500ms' });
  await screen.shows('armed: engine-error for 500ms');
  await create({ key: 'k' });
  await screen.shows('armed: nothing');
});

test('a closed port shows, and so does a call that it refused', async () => {
  const { screen, server } = await openTestUi();
  await screen.press(`frefuse-conn${ENTER}1h${ENTER}`);
  expect(armed(screen)).toMatch(/^refuse-connections for 1h +port closed/);
  await server.settled();
  await screen.press('n');
  await screen.shows('The call never arrived: connection refused');
});

test('a rule armed through the control API shows with no key pressed', async () => {
  const { screen, control } = await openTestUi();
  await control('POST', '/faults', { fault: 'hang', times: 3 });
  await screen.shows('armed: hang ×3');
  expect(screen.text).toContain('2 Faults (1)');
});

test('x disarms the selected rule in the Faults tab, and all of them elsewhere', async () => {
  const { screen } = await openTestUi();
  await screen.press('ecd2jx');
  expect(armed(screen)).toBe('engine-error ×1, drop-response ×1');
  await screen.press('1x');
  expect(armed(screen)).toBe('nothing');
});

test('the picker arms every fault by its name', async () => {
  const { screen, server } = await openTestUi();
  const armable = FAULT_NAMES.filter((name) => name !== 'kill');
  for (const name of armable) await screen.press(`f${name}${ENTER}${ENTER}`);
  // Not over HTTP, since one of them closes the port.
  expect(new Controls(server.simulation, 'default').rules().map(({ fault }) => fault)).toEqual(armable);
});

test('the picker takes options, choices and a schedule', async () => {
  const { screen, control } = await openTestUi();
  await screen.press(`fcont${ENTER}1s..2s${DOWN}${DOWN}${RIGHT}${DOWN}${DOWN}${DOWN}30%${DOWN}${DOWN}${LEFT}`);
  await screen.press(`${DOWN}${DOWN}${DOWN}*quick, jk*${ENTER}`);
  expect((await control('GET', '/faults')).json.faults).toMatchObject([
    {
      fault: 'contention',
      delay: '1s..2s',
      retryAfterAs: 'date',
      times: 'always',
      probability: 0.3,
      match: { route: 'refresh', descriptor: '*quick, jk*' },
    },
  ]);
  expect(screen.text).toContain('armed: contention:delay=1s..2s,retryAfterAs=date');
});

test('a bad value shows its error under its field, and loses nothing', async () => {
  const { screen } = await openTestUi();
  await screen.press(`fslow-engine${ENTER}5x${DOWN}2${ENTER}`);
  expect(screen.text).toMatch(/› delay +5x.*\n.*error: delay: "5x" is not a duration/);
  expect(armed(screen)).toBe('nothing');
  await screen.press(`${BACKSPACE}s${ENTER}`);
  expect(armed(screen)).toBe('slow-engine:delay=5s ×2');
});

test('Esc leaves the picker and arms nothing, even with a key close behind it', async () => {
  const { screen } = await openTestUi();
  await screen.press(`fhang${ENTER}${ESC}?`);
  expect(screen.text).toContain('engine-error: once, always');
  expect(armed(screen)).toBe('nothing');
});

test("l arms a scenario's rules", async () => {
  const { screen } = await openTestUi();
  await screen.press(`loutage${ENTER}`);
  expect(armed(screen)).toBe('engine-error always');
  await screen.press(`xlbad-day${ENTER}`);
  expect(armed(screen)).toMatch(/, engine-error \d+%, /);
});

test('rules and samples go to the workspace in view, which alone is shown', async () => {
  const { screen, create } = await openTestUi();
  await create({ key: 'ours' });
  await create({ key: 'theirs', credential: 'sim_test_blue' });
  await screen.shows(/default +ours.*\n.*blue +theirs/);
  await screen.press(`wblue${ENTER}E`);
  expect(screen.text).toMatch(/billed 1 unit.*\n.*workspace blue/);
  expect(screen.text).not.toContain('ours');
  expect((await create({ key: 'unharmed' })).status).toBe(200);
  await screen.press('n');
  await screen.shows(/k1 +tx-1 +503 engine_error/);
});

test('the clock takes any duration, and says in place what is wrong with one', async () => {
  const { screen } = await openTestUi();
  await screen.press(`t5${ENTER}`);
  expect(screen.text).toContain('error: 5 has no unit');
  await screen.press(`h${ENTER}`);
  expect(screen.text).toContain('clock +5h ');
  await screen.press(`tjj${ENTER}`);
  expect(screen.text).toContain('clock +21d5h ');
});

test('pasted text is typed into a box, and is never taken for keys', async () => {
  const { screen } = await openTestUi();
  await screen.press('\x1b[200~curl -d quit\n\x1b[201~');
  expect(screen.text).toContain('Paste commands in another terminal');
  expect(armed(screen)).toBe('nothing');
  await screen.press(`f\x1b[200~Gateway_Error\n\x1b[201~${ENTER}${ENTER}`);
  expect(armed(screen)).toBe('gateway-error ×1');
});
