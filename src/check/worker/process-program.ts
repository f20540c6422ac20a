import { once } from 'node:events';
import { constants } from 'node:os';
import { execa } from 'execa';
import { after } from '../../base/time/real-time.ts';
import { nextTurn } from '../../base/time/timers.ts';
import { atExit } from './leftovers.ts';
import { MARK, markingWords } from './mark.ts';
import { ProcessTree } from './process-tree.ts';
import type { Launch, Program, RunningProgram, Signal } from './program.ts';
import { startFailure, whyCannotStart } from './start-failure.ts';
import { WindowsTree } from './windows-tree.ts';

/** A daemon that got away may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 1000;
/** What strace says for itself, and what Java says of the options that we gave it. */
const NOT_THE_CLIENTS = /^(\/\S*\/strace|Picked up JAVA_TOOL_OPTIONS): .*\n/gm;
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
  { env, onOutput, wrapper = [] }: Launch,
): RunningProgram {
  const failure = shell ? null : whyCannotStart(file, { cwd, path: env.PATH });
  if (failure) return { exited: Promise.reject(failure), kill() {} };
  const [outer, ...words] = [...(env[MARK] ? markingWords(env[MARK]) : []), ...wrapper];
  const inner = shell ? ['/bin/sh', '-c', file] : [file, ...args];
  // Detached, it leads a process group. On Windows it would open a console instead.
  const child = execa(outer ?? file, outer ? [...words, ...inner] : args, {
    env,
    shell: shell && !outer,
    cwd,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    detached: !IS_WINDOWS,
  });
  if (child.pid === undefined) {
    return { exited: child.then(({ code }) => Promise.reject(startFailure(file, code))), kill() {} };
  }
  child.stdout.on('data', (chunk) => onOutput(chunk, 'stdout'));
  child.stderr.on('data', (chunk: Buffer) => {
    const own = chunk.toString('latin1').replace(NOT_THE_CLIENTS, '');
    if (own) onOutput(Buffer.from(own, 'latin1'), 'stderr');
  });
  const tree = IS_WINDOWS ? new WindowsTree(child) : new ProcessTree(child.pid, wrapper.length > 0);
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
    const cancelTimer = after(LAST_OUTPUT_MS, async () => {
      // After a stall of ours, timers fire before the pipes have been read.
      await nextTurn();
      await nextTurn();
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
    processIds: () => (tree instanceof ProcessTree && !isOver ? tree.members().map(({ pid }) => pid) : []),
    callerOn: (connection) => (tree instanceof ProcessTree ? tree.callerOn(connection) : null),
  };
}
