import { after } from '../../base/time/real-time.ts';
import type { Ports } from '../../simulator/channel.ts';

/** For a program to act on SIGTERM, as `docker run` must. */
const GRACE_MS = 1000;

export type Signal = 'SIGTERM' | 'SIGKILL' | 'SIGSTOP' | 'SIGCONT';

/** The program under test, or a line that helps to test it. It can be started many times, also at once. */
export interface Program {
  start(launch: Launch): RunningProgram;
}

export interface Launch {
  /** Added to our own environment. */
  env: Record<string, string>;
  /** Words to put before the command, such as a tracer's. */
  wrapper?: string[];
  onOutput(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
}

export interface RunningProgram {
  /** Its exit code as a shell would give it, once all that it started has ended too. Rejects if it cannot start. */
  exited: Promise<number>;
  /** Signals it and all that it has started, before returning. */
  kill(signal: Signal): void;
  /** Its own, and those of all that it has started. */
  processIds?(): number[];
  /** Who holds the client's end of a connection. Null if the system cannot tell. */
  callerOn?(connection: Ports): Caller | null;
}

/** The process that made a call: the one that we started, one that it started, or neither. */
export type Caller = { place: 'leader' | 'outside' } | { place: 'descendant'; kill(): Promise<void> };

/** SIGTERM now, and SIGKILL if it has not ended within `graceMs`. */
export function terminate(running: RunningProgram, graceMs = GRACE_MS): void {
  running.kill('SIGTERM');
  const cancel = after(graceMs, () => running.kill('SIGKILL'));
  running.exited.then(cancel, cancel);
}

/** Runs a program to its end, or until `signal` terminates it. */
export function runToEnd(program: Program, launch: Launch, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const running = program.start(launch);
  const stop = (): void => terminate(running);
  signal.addEventListener('abort', stop);
  return running.exited.finally(() => signal.removeEventListener('abort', stop));
}
