import { constants } from 'node:os';
import { SECOND_MS } from '../base/time/duration.ts';
import { elapsedMs } from '../base/time/real-time.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
type Handler = (exitCode: number) => void;

let handler: Handler | undefined;
let last = { signal: '', atMs: 0 };

/** From now on a signal ends us by `process.exit`, which cleans up. Left to itself, it would not. */
export function exitOnSignals(): void {
  onSignals((exitCode) => process.exit(exitCode));
}

/** It is given the exit code that a shell would report. It replaces the last handler. */
export function onSignals(next: Handler): void {
  // The listeners stay, since ink kills the process on a signal for which it finds no other.
  if (!handler) for (const signal of SIGNALS) process.on(signal, () => handle(signal));
  handler = next;
}

/** Under `npm run`, one Ctrl-C comes twice: from the terminal, and again from npm. */
function handle(signal: (typeof SIGNALS)[number]): void {
  if (signal === last.signal && elapsedMs() < last.atMs + SECOND_MS) return;
  last = { signal, atMs: elapsedMs() };
  handler?.(128 + constants.signals[signal]);
}
