import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
type Handler = (exitCode: number) => void;

const exit: Handler = (exitCode) => process.exit(exitCode);
let handler: Handler | undefined;

/** From now on a signal ends us by `process.exit`, which cleans up. Left to itself, it would not. */
export function exitOnSignals(): void {
  onSignals(exit);
}

/** It is given the exit code that a shell would report. It replaces the last handler. */
export function onSignals(next: Handler): void {
  // The listeners stay, since ink kills the process on a signal for which it finds no other.
  if (!handler) for (const signal of SIGNALS) process.on(signal, () => handler?.(128 + constants.signals[signal]));
  handler = next;
}
