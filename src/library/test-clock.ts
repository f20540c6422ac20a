import { elapsedMs } from '../base/time/real-time.ts';

/** `Date` counts whole milliseconds, so it may seem to gain this much on real time. */
const ROUNDING_MS = 2;

export interface Reading {
  /** Real time, plus `skippedMs`. */
  timeMs: number;
  /** What the test has skipped so far by advancing its fake timers, which move the global `Date`. */
  skippedMs: number;
}

let last = { realMs: elapsedMs(), seenMs: Date.now() };
let skippedMs = 0;

export function readTestClock(): Reading {
  const now = { realMs: elapsedMs(), seenMs: Date.now() };
  const gainedMs = now.seenMs - last.seenMs - (now.realMs - last.realMs);
  if (gainedMs > ROUNDING_MS) skippedMs += gainedMs;
  last = now;
  return { timeMs: now.realMs + skippedMs, skippedMs };
}
