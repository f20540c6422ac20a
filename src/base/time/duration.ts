import { InputError } from '../input/input-error.ts';
import { quoted } from '../input/printable.ts';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
const MAX_DURATION_MS = 36_500 * DAY_MS;
const MAX_LENGTH = 100;

const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND_MS],
  [/^(m|mins?|minutes?)$/, MINUTE_MS],
  [/^(h|hrs?|hours?)$/, HOUR_MS],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|weeks?)$/, 7 * DAY_MS],
];

/** Reads `250ms`, `3 s`, `1h30m` or `90 days` as milliseconds. */
export function parseDuration(written: string): number {
  const text = written.trim().toLowerCase().replace(/^\+/, '');
  const malformed = (): InputError =>
    new InputError(`${quoted(written)} is not a duration. Write a number and a unit, like 250ms, 3s, 1h30m or 90d.`);
  if (text === '' || text.length > MAX_LENGTH) throw malformed();
  if (/^\d+(\.\d+)?$/.test(text)) {
    // People who write 3 mean seconds, and people who write 500 mean milliseconds.
    throw new InputError(`${text} has no unit. Add ms, s, m, h or d, as in ${text}${Number(text) < 100 ? 's' : 'ms'}.`);
  }

  let totalMs = 0;
  let readLength = 0;
  for (const [part, amount, unit = ''] of text.matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy)) {
    const unitMs = UNITS.find(([spelling]) => spelling.test(unit))?.[1];
    if (unitMs === undefined) throw malformed();
    totalMs += Number(amount) * unitMs;
    readLength += part.length;
  }
  if (readLength < text.length) throw malformed();
  if (totalMs > MAX_DURATION_MS) throw new InputError(`${quoted(written)} is too long. The limit is 36500d.`);
  return Math.round(totalMs);
}

/** Reads a duration, or a range of them such as `100ms..2s`. */
export function parseDelay(written: string): { minMs: number; maxMs: number } {
  const [from = '', to, extra] = written.split('..', 3);
  if (extra !== undefined) throw new InputError(`${quoted(written)} is not a range. Write one like 100ms..2s.`);
  const minMs = parseDuration(from);
  const range = { minMs, maxMs: to === undefined ? minMs : parseDuration(to) };
  if (range.minMs > range.maxMs) throw new InputError(`${quoted(written)} runs backwards. Put the shorter end first.`);
  return range;
}

/** A duration for people: `12ms`, `2.0s`, `1h30m`, `91d`. At most two units. */
export function formatDuration(ms: number): string {
  if (ms === 0) return '0s';
  if (Math.round(ms) < SECOND_MS) return `${Math.round(ms)}ms`;
  if (ms < MINUTE_MS) return `${(ms / SECOND_MS).toFixed(1)}s`;
  if (ms < HOUR_MS) return inTwoUnits(ms, [MINUTE_MS, 'm'], [SECOND_MS, 's']);
  if (ms < 2 * DAY_MS) return inTwoUnits(ms, [HOUR_MS, 'h'], [MINUTE_MS, 'm']);
  return inTwoUnits(ms, [DAY_MS, 'd'], [HOUR_MS, 'h']);
}

function inTwoUnits(ms: number, [largeMs, large]: [number, string], [smallMs, small]: [number, string]): string {
  const rest = Math.floor((ms % largeMs) / smallMs);
  return `${Math.floor(ms / largeMs)}${large}${rest > 0 ? `${rest}${small}` : ''}`;
}
