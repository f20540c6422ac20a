import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { chalkStderr } from 'chalk';
import { SECOND_MS } from '../base/time/duration.ts';

export const EXIT = { pass: 0, fail: 1, badInput: 2, inconclusive: 3 } as const;

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

export function printError(message: string): void {
  console.error(`${chalkStderr.red('error:')} ${message}`);
}

/** Turns exit code 0 into 2, and leaves any other code as it is. */
export function failAtExit(): void {
  process.on('exit', () => {
    process.exitCode ||= EXIT.badInput;
  });
}

/** A failed write would otherwise end us with a stack trace and exit code 1, which means that the client failed. */
export function survivePrintErrors(): void {
  let hasFailed = false;
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no error. On a socket, its leaving may come as a reset.
    if (hasFailed || code === 'EPIPE' || code === 'ECONNRESET') return;
    hasFailed = true;
    printError(`cannot write to standard output (${message}). Send it somewhere else.`);
    failAtExit();
  });
  // There is nowhere left to report this one.
  process.stderr.on('error', () => {});
  // On exit Node restores each terminal's settings, and aborts if the terminal has gone. It passes over a closed handle.
  const terminals = [0, 1, 2].filter(isatty);
  process.on('exit', () => {
    for (const handle of terminals) if (!isatty(handle)) closeSync(handle);
  });
}

/** After a signal: output that nobody reads would keep the process alive, so its reader gets one more second. */
export function exitSoon(): void {
  setTimeout(() => process.exit(), SECOND_MS).unref();
}
