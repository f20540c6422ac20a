import { readdirSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { orNull } from '../../base/common/or-null.ts';

/** In `/proc/PID/stat`, counted from the column after the group. */
const THREADS_COLUMN = 14;

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

/** The processes that are alive. One that has ended and waits to be reaped, as it may for ever in a container, is not. */
export function livingProcesses(): ProcessRow[] {
  return processLines().flatMap((line) => {
    const [pid, state, parent, group, ...rest] = line.trim().split(/\s+/);
    // Linux shows a process as ended when its first thread has. The last is the one that closes its sockets.
    const hasThreads = Number(rest[THREADS_COLUMN]) > 1;
    return state && (!state.startsWith('Z') || hasThreads)
      ? { pid: Number(pid), parent: Number(parent), group: Number(group) }
      : [];
  });
}

/** Each begins with a process's id, state, parent and group. Slim Linux images have no `ps`. */
function processLines(): string[] {
  if (process.platform === 'linux') return processIds().map((pid) => readOf(pid, 'stat').replace(/\(.*\)/s, ''));
  const columns = ['pid=', 'stat=', 'ppid=', 'pgid='].flatMap((column) => ['-o', column]);
  return (execaSync('ps', ['-A', ...columns], { reject: false }).stdout ?? '').split('\n');
}

/** The processes that have this text in their environment, or in their limits. Only Linux tells. */
export function processesWith(text: string, file: 'environ' | 'limits' = 'environ'): number[] {
  return process.platform === 'linux' ? processIds().filter((pid) => readOf(pid, file).includes(text)) : [];
}

/** The processes that trace any thread of this one. Only Linux tells. */
export function tracersOf(pid: number): number[] {
  const threads = orNull(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const tracerOf = (thread: string): number =>
    Number(/^TracerPid:\s+(\d+)/m.exec(readOf(pid, `task/${thread}/status`))?.[1]);
  return threads.map(tracerOf).filter((tracer) => tracer > 0);
}

function processIds(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

/** Empty for a process that has just ended, or is another user's. */
function readOf(pid: number, file: string): string {
  return orNull(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
}

/** A negative id stands for a group. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
