import { once } from 'node:events';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { after } from '../time/real-time.ts';
import { atExit } from './leftovers.ts';
import { ProcessTree } from './process-tree.ts';
import type { Launch, Program, RunningProgram, Signal } from './program.ts';
import { crlfFailure, startFailure } from './start-failure.ts';
import { WindowsTree } from './windows-tree.ts';

/** A daemon that got away may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 1000;
const IS_WINDOWS = process.platform === 'win32';

/** A command, run without a shell. */
export function commandProgram([file = '', ...args]: string[], cwd?: string): Program {
  return { start: (launch) => startProcess(file, args, { shell: false, cwd }, launch) };
}

/** A line for `/bin/sh`, or on Windows for `cmd.exe`. */
export function shellProgram(line: string, cwd?: string): Program {
  return { start: (launch) => startProcess(line, [], { shell: true, cwd }, launch) };
}

function startProcess(
  file: string,
  args: string[],
  { shell, cwd }: { shell: boolean; cwd?: string },
  { env, onOutput, wrapper: [outer, ...words] = [] }: Launch,
): RunningProgram {
  if (outer !== undefined) {
    const inner = shell ? ['/bin/sh', '-c', file] : [file, ...args];
    return startProcess(outer, [...words, ...inner], { shell: false, cwd }, { env, onOutput });
  }
  const path = cwd && file.includes('/') ? resolve(cwd, file) : file;
  const failure = shell ? null : crlfFailure(path);
  if (failure) return { exited: Promise.reject(failure), kill() {} };
  // Detached, it leads a process group. On Windows it would open a console instead.
  const child = execa(file, args, {
    env,
    shell,
    cwd,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    detached: !IS_WINDOWS,
  });
  if (child.pid === undefined) {
    return { exited: child.then(({ code }) => Promise.reject(startFailure(path, code))), kill() {} };
  }
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => onOutput(chunk, name));
  const tree = IS_WINDOWS ? new WindowsTree(child) : new ProcessTree(child.pid);
  const killTree = atExit({ group: child.pid }, () => tree.signal('SIGKILL'));
  let signalled: Signal | undefined;
  let isOver = false;

  async function exited(): Promise<number> {
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    // On Windows, a process that we ended exits 1.
    const endedBy = IS_WINDOWS ? signalled : undefined;
    // A shell dies at once, while the program that it started is still cleaning up, or giving back its memory.
    if (signalled) await tree.ended();
    killTree();
    isOver = true;
    const cancelTimer = after(LAST_OUTPUT_MS, () => {
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    });
    await child;
    cancelTimer();
    return code === null || endedBy ? 128 + constants.signals[endedBy ?? killedBy] : code;
  }
  return {
    exited: exited(),
    kill(signal) {
      if (signal === 'SIGKILL' || signal === 'SIGTERM') signalled = signal;
      if (!isOver) tree.signal(signal);
    },
    callerOn: (connection) => (tree instanceof ProcessTree ? tree.callerOn(connection) : null),
  };
}
