import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { KEYS } from '../../src/tui/keys.ts';
import { BIN, scratchFile } from '../support/cli.ts';
import { ENTER, ESC, expectToFit, openTestUi, PAGE_DOWN, RIGHT } from './open-test-ui.ts';

const ENTER_SCREEN = '\x1b[?1049h';
const LEAVE_SCREEN = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';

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

const hasScript = /util-linux/.test((await execa('script', ['--version'], { reject: false })).stdout ?? '');

describe.skipIf(!hasScript)('the command, on a real terminal', () => {
  /** Prints the terminal's settings before and after, and the simulator's process id. */
  function serveOnTerminal(flags = '', env = {}) {
    const serve = `sh -c 'echo pid $$; exec "$NODE" $NODE_FLAGS "$BIN" --port 0 ${flags}'`;
    const child = execa('script', ['-qefc', `stty -g; ${serve}; echo exit $?; stty -g`, '/dev/null'], {
      env: {
        NODE: process.execPath,
        BIN,
        SHELL: '/bin/sh',
        CI: '',
        TERM: 'xterm',
        FORCE_COLOR: '1',
        NO_COLOR: undefined,
        ...env,
      },
      reject: false,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
    });
    return {
      shows: (text) => vi.waitFor(() => expect(output).toContain(text), 50_000),
      press: (keys) => child.stdin.write(keys),
      signal: (name) => process.kill(Number(/pid (\d+)/.exec(output)[1]), name),
      ended: () => child.then(() => output),
    };
  }

  const crashOnSignal = () => scratchFile('crash.cjs', "process.on('SIGUSR2', () => { throw new Error('a bug'); });");

  test.each([
    ['q', (run) => run.press('q'), /billed 0 units.*exit 0/s],
    ['Ctrl-C', (run) => run.press('\x03'), /billed 0 units.*exit 0/s],
    ['SIGTERM', (run) => run.signal('SIGTERM'), /billed 0 units.*exit 0/s],
    ['a crash', (run) => run.signal('SIGUSR2'), /Error: a bug.*exit 1/s],
  ])('after %s the terminal is as it was, even with an attempt held', async (_, end, lastWords) => {
    const run = serveOnTerminal('', { NODE_FLAGS: `--require ${crashOnSignal()}` });
    await run.shows('No attempts yet');
    run.press('hn');
    await run.shows('held at engine');
    end(run);
    const output = await run.ended();
    expect(output.split(LEAVE_SCREEN)[1]).toMatch(lastWords);
    const lines = output.trim().split('\r\n');
    expect(lines.at(-1)).toBe(lines[0]);
  });

  test.each([
    ['--no-ui', {}],
    ['--json', {}],
    ['--quiet', {}],
    ['', { CI: 'true' }],
    ['', { TERM: 'dumb' }],
  ])('there is no UI with %s %j', async (flags, env) => {
    const run = serveOnTerminal(flags, env);
    await run.shows('listening');
    run.signal('SIGTERM');
    expect(await run.ended()).not.toContain(ENTER_SCREEN);
  });

  test('NO_COLOR leaves no colour, and brackets mark the tab', async () => {
    const run = serveOnTerminal('', { NO_COLOR: '1', FORCE_COLOR: undefined });
    await run.shows('[1 Attempts]');
    run.press('f');
    await run.shows('Arm a fault');
    run.press('\x03');
    expect(await run.ended()).not.toMatch(/\[[\d;]+m/);
  });

  test("React's production build is loaded, and NODE_ENV is left as it was", async () => {
    const report = `process.on('exit', () => console.log('NODE_ENV', process.env.NODE_ENV, Object.keys(require.cache).filter((file) => require.cache[file].loaded).join()));`;
    const run = serveOnTerminal('', {
      NODE_ENV: undefined,
      NODE_FLAGS: `--require ${scratchFile('report.cjs', report)}`,
    });
    await run.shows('No attempts yet');
    run.press('q');
    const output = await run.ended();
    expect(output).toMatch(/NODE_ENV \S*undefined.*react-reconciler\.production/);
    expect(output).not.toContain('.development.js');
  });
});
