// What must not outlive us, however we end.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { printable } from '../../base/input/printable.ts';
import { packagePath } from '../../package-root.ts';

/** A process group, a folder, or the processes that carry a trial's mark. */
type Leftover = { group: number } | { folder: string } | { mark: string };

const pending = new Set<() => void>();
let reaper: Socket | undefined;

// One listener for all, since Node warns of more than ten.
process.on('exit', () => {
  for (const cleanUp of [...pending].reverse()) cleanUp();
});

/** SIGKILL gives us no chance to clean up, so another process waits for us to go, and then does it. */
export function startReaper(): void {
  const child = spawn(process.execPath, [packagePath('assets/reaper.mjs')], {
    // In a group of its own, it survives a signal to ours.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
    windowsHide: true,
  });
  reaper = child.stdin as Socket;
  for (const part of [child, reaper]) part.on('error', () => {}).unref();
  pending.add(() => child.kill('SIGKILL'));
}

/** Sees that `cleanUp` runs even if we exit first, and has the reaper stand in if we are killed. Returns the function that runs it now. */
export function atExit(leftover: Leftover, cleanUp: () => void): () => void {
  const run = (): void => {
    if (!pending.delete(run)) return;
    cleanUp();
    reaper?.write(`-${JSON.stringify(leftover)}\n`);
  };
  pending.add(run);
  reaper?.write(`+${JSON.stringify(leftover)}\n`);
  return run;
}

/** A new one, which is removed at our exit if not before. */
export function temporaryFolder(): { path: string; remove(): void } {
  let path: string;
  try {
    path = mkdtempSync(join(tmpdir(), 'noryo-sim-'));
  } catch (error) {
    throw new InputError(
      `cannot make a temporary folder (${printable(messageOf(error))}). Set TMPDIR to a folder that can be written.`,
    );
  }
  const remove = atExit({ folder: path }, () => {
    try {
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      // A container may have written there as another user. No verdict depends on it.
      console.error(`note: could not remove a temporary folder: ${printable(messageOf(error))}`);
    }
  });
  return { path, remove };
}
