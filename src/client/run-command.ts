import { once } from 'node:events';
import { constants } from 'node:os';
import { execa } from 'execa';
import { InputError } from '../input/input-error.ts';
import { quoted } from '../input/printable.ts';
import { after } from '../time/real-time.ts';
import { endProcessTree, processTree } from './end-process-tree.ts';
import type { OutputTail } from './output-tail.ts';

/** For a process to act on SIGTERM, as `docker run` must, and for the last of its output to arrive. */
const GRACE_MS = 1000;

export interface CommandOptions {
  env: Record<string, string>;
  output: OutputTail;
  /** Ends the command, and all that it has started. */
  signal: AbortSignal;
  shell?: boolean;
}

/** Runs a command to its end, and gives its exit code as a shell would. Nothing in its process group outlives it. */
export async function runCommand(command: string[], { env, output, signal, shell }: CommandOptions): Promise<number> {
  const [program = '', ...args] = command;
  const child = execa(program, args, { env, shell, stdin: 'ignore', buffer: false, reject: false, detached: true });
  const { pid } = child;
  if (pid === undefined) throw cannotStart(program, (await child).code);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.on('data', (chunk) => output.add(chunk));

  let tree: number[] = [];
  let stopping: Promise<() => void> | undefined;
  const kill = (): void => endProcessTree(pid, 'SIGKILL', tree);
  const stop = (): void => {
    stopping = processTree(pid).then((found) => {
      tree = found;
      endProcessTree(pid, 'SIGTERM', tree);
      return after(GRACE_MS, kill);
    });
  };
  process.once('exit', kill);
  if (signal.aborted) stop();
  else signal.addEventListener('abort', stop);

  const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  signal.removeEventListener('abort', stop);
  (await stopping)?.();
  kill();
  process.off('exit', kill);

  // A daemon that got away may hold the pipes open for ever.
  const cancelTimer = after(GRACE_MS, () => {
    for (const stream of streams) stream.destroy();
  });
  await child;
  cancelTimer();
  return code ?? 128 + constants.signals[killedBy];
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
