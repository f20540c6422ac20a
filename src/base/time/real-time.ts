// An embedded simulator shares its globals with the user's fake timers, so nothing here reads a global.
import { performance } from 'node:perf_hooks';
import { runInNewContext } from 'node:vm';
import { startTimer } from './timers.ts';

const RealDate: DateConstructor = runInNewContext('Date');
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Milliseconds since the process began. Never jumps, so use it to measure. */
export const elapsedMs: () => number = performance.now.bind(performance);

/** Milliseconds since 1970. */
export function wallMs(): number {
  return RealDate.now();
}

let formatted = { ms: Number.NaN, text: '' };

export function isoTime(ms: number): string {
  // Formatting is slow, and a busy simulator asks for the same millisecond many times.
  if (formatted.ms !== ms) formatted = { ms, text: new RealDate(ms).toISOString() };
  return formatted.text;
}

export function httpDate(ms: number): string {
  return new RealDate(ms).toUTCString();
}

/** Calls back after at least `ms`. Returns the function that cancels it. */
export function after(ms: number, callback: () => void): () => void {
  const deadlineMs = elapsedMs() + ms;
  // A timer may fire a little early, and one that is too long fires at once.
  const timerFor = (leftMs: number): (() => void) => startTimer(check, Math.min(Math.ceil(leftMs), LONGEST_TIMER_MS));
  let cancel = timerFor(ms);
  function check(): void {
    const leftMs = deadlineMs - elapsedMs();
    if (leftMs > 0) cancel = timerFor(leftMs);
    else callback();
  }
  return () => cancel();
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => after(ms, resolve));
}
