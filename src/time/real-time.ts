// An embedded simulator shares its globals with the user's fake timers, so nothing here reads a global.
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';

const realTimeout = setTimeout;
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

/** Waits for at least `ms`, and rejects if the signal aborts. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  const deadlineMs = elapsedMs() + ms;
  // A timer may fire a little early, and one that is too long fires at once.
  for (let leftMs = ms; leftMs > 0; leftMs = deadlineMs - elapsedMs()) {
    await realTimeout(Math.min(Math.ceil(leftMs), LONGEST_TIMER_MS), undefined, { signal });
  }
}

/** Calls back after `ms`. Returns the function that cancels it. */
export function after(ms: number, callback: () => void): () => void {
  const timer = new AbortController();
  sleep(ms, timer.signal).then(
    () => timer.signal.aborted || callback(),
    () => {},
  );
  return () => timer.abort();
}
