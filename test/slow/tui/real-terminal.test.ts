import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BIN, scratchFile } from '../../support/cli.ts';
import { ENTER_SCREEN, LEAVE_SCREEN } from '../../tui/virtual-terminal.ts';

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
    ['', { INK_SCREEN_READER: 'true' }],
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
