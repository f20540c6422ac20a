import { elapsedMs } from '../base/time/real-time.ts';

/** `Date` counts whole milliseconds, so it may seem to gain this much on real time. */
const ROUNDING_MS = 2;

/** Real time, plus what the test has skipped by advancing its fake timers. Those move the global `Date`. */
export function testClock(): () => number {
  let last = { realMs: elapsedMs(), seenMs: Date.now() };
  let skippedMs = 0;
  return () => {
    const now = { realMs: elapsedMs(), seenMs: Date.now() };
    const gainedMs = now.seenMs - last.seenMs - (now.realMs - last.realMs);
    if (gainedMs > ROUNDING_MS) skippedMs += gainedMs;
    last = now;
    return now.realMs + skippedMs;
  };
}
