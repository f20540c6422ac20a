import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { client } from './simulator.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin/noryo-sim.js');

/**
 * Linux shares the processor between sessions first, and each client of `check` has its own. Left in the session of the
 * tests, every `check` would split one share with all the others, and be starved by its own clients.
 */
export const OWN_SESSION = { detached: process.platform === 'linux' };

/** Runs the built command. It never rejects: look at `exitCode`. */
export function cli(args, options = {}) {
  // With no user agent, hints are the same whether or not npm started the tests.
  const env = { FORCE_COLOR: '0', NORYO_SIM_CONTROL_TOKEN: '', npm_config_user_agent: '', ...options.env };
  const session = ['check', 'fuzz'].includes(args[0]) && OWN_SESSION;
  return execa(process.execPath, [BIN, ...args], { reject: false, stdin: 'ignore', ...session, ...options, env });
}

/** Starts `serve --json` on a free port. It is killed when the test ends. */
export async function serve(args = [], options = {}) {
  const child = cli(['serve', '--port', '0', '--json', ...args], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => {
    const { value, done } = await lines.next();
    if (done) throw new Error(`serve ended: ${(await child).stderr}`);
    return JSON.parse(value);
  };
  const listening = await nextLine();
  return { child, listening, nextLine, url: listening.url, ...client(listening) };
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  return folderFor({ onTestFinished });
}

/** The same for a concurrent test, which must clean up through its own context. */
export function folderFor({ onTestFinished }) {
  const folder = mkdtempSync(join(tmpdir(), 'noryo-sim-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}
