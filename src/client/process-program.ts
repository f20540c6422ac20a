import { once } from 'node:events';
import { constants } from 'node:os';
import { execa } from 'execa';
import { InputError } from '../input/input-error.ts';
import { quoted } from '../input/printable.ts';
import { after } from '../time/real-time.ts';
import { atExit } from './at-exit.ts';
import { ProcessTree } from './process-tree.ts';
import type { Launch, Program, RunningProgram } from './program.ts';

/** A daemon that got away may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 1000;

/** A command, run without a shell. */
export function commandProgram([file = '', ...args]: string[]): Program {
  return { start: (launch) => startProcess(file, args, false, launch) };
}

export function shellProgram(line: string): Program {
  return { start: (launch) => startProcess(line, [], true, launch) };
}

function startProcess(file: string, args: string[], shell: boolean, { env, onOutput }: Launch): RunningProgram {
  const child = execa(file, args, { env, shell, stdin: 'ignore', buffer: false, reject: false, detached: true });
  if (child.pid === undefined) {
    return { exited: child.then(({ code }) => Promise.reject(cannotStart(file, code))), kill() {} };
  }
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => onOutput(chunk, name));
  const tree = new ProcessTree(child.pid);
  const killTree = atExit(() => tree.signal('SIGKILL'));
  let wasSignalled = false;
  let isOver = false;

  async function exited(): Promise<number> {
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    // A shell dies of SIGTERM at once, while the program that it started is still cleaning up.
    if (wasSignalled) await tree.ended();
    killTree();
    isOver = true;
    const cancelTimer = after(LAST_OUTPUT_MS, () => {
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    });
    await child;
    cancelTimer();
    return code ?? 128 + constants.signals[killedBy];
  }
  return {
    exited: exited(),
    kill(signal) {
      wasSignalled = true;
      if (!isOver) tree.signal(signal);
    },
  };
}

function cannotStart(program: string, code: string | undefined): InputError {
  let hint = 'Check its name and PATH.';
  if (/\s/.test(program)) hint = "It runs without a shell, so give each word apart, or use: sh -c '…'";
  else if (/^\w+=/.test(program)) hint = 'It runs without a shell, so put env before a variable: -- env NAME=value …';
  const causes: Record<string, string> = {
    ENOENT: `no such program. ${hint}`,
    EACCES: 'permission denied. Make it executable, or name its interpreter first.',
  };
  return new InputError(`cannot start ${quoted(program)}: ${causes[code ?? ''] ?? `${code}.`}`);
}
