import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { execa } from 'execa';
import { packagePath } from '../../package-root.ts';
import { temporaryFolder } from '../worker/leftovers.ts';
import { findStrace, straceWords, THREAD_STARTS } from '../worker/trace/strace.ts';
import type { Place } from './reach.ts';

/** Time enough to kill the client before it connects, even on a busy machine. Only a thread's first calls are held, so that a long batch is not slowed. */
const HOLD = { ms: 50, calls: 40 };

export interface ConnectWatch {
  /** The words to put before a command. */
  wrapper: string[];
  /** Resolves with where a process tried to connect, once that process has been killed for it. */
  stopped: Promise<Place>;
  close(): void;
}

/** Watches processes for a connection to anywhere but `allowed`. Null where there is no strace that works. */
export async function watchConnections(allowed: Promise<Place[]>): Promise<ConnectWatch | null> {
  const { path: strace } = await findStrace();
  if (strace === undefined) return null;
  const folder = temporaryFolder();
  const pipe = join(folder.path, 'connections');
  await execa('mkfifo', ['-m', '600', pipe]);
  // In a thread of its own, it acts at once, however busy the simulator is.
  const workerData = { pipe, allowed: await allowed };
  const watcher = new Worker(packagePath('assets/connect-watcher.mjs'), { workerData, execArgv: [] });
  await once(watcher, 'message');
  const hold = `inject=connect:delay_enter=${HOLD.ms * 1000}:when=1..${HOLD.calls}`;
  return {
    wrapper: straceWords(strace, pipe, ['-e', `trace=connect,${THREAD_STARTS}`, '-e', hold]),
    stopped: once(watcher, 'message').then(([place]) => place),
    close() {
      void watcher.terminate();
      folder.remove();
    },
  };
}
