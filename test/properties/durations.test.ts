import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseDelay, parseDuration } from '../../src/base/time/duration.ts';
import { check, textFrom, valueOrClearError } from './check.ts';

const LONGEST_MS = 36_500 * 86_400_000;
const UNITS = { ms: 1, s: 1e3, Seconds: 1e3, m: 6e4, min: 6e4, H: 36e5, hour: 36e5, d: 864e5, days: 864e5, w: 6048e5 };
const text = textFrom(['0', '1', '25', '999999', '.', '..', ' ', '-', '+', 'e', 'ms', 's', 'h', 'd', '1s', '\n']);

test('any text gives whole milliseconds within the limit, or a clear error', () => {
  check(text, (written) => {
    const { minMs, maxMs } = valueOrClearError(() => parseDelay(written)) ?? { minMs: 0, maxMs: 0 };
    expect(minMs).toBeLessThanOrEqual(maxMs);
    for (const ms of [minMs, maxMs, valueOrClearError(() => parseDuration(written)) ?? 0]) {
      expect(Number.isInteger(ms) && ms >= 0 && ms <= LONGEST_MS).toBe(true);
    }
  });
});

test('a duration is the sum of its parts, in any case and spacing', () => {
  const part = fc.tuple(fc.nat(4000), fc.constantFrom(...Object.keys(UNITS)), fc.constantFrom('', ' '));
  check(fc.array(part, { minLength: 1, maxLength: 4 }), (parts) => {
    const written = parts.map(([quarters, unit, gap]) => `${quarters / 4}${gap}${unit}${gap}`).join('');
    const sum = parts.reduce((total, [quarters, unit]) => total + (quarters / 4) * UNITS[unit], 0);
    expect(parseDuration(written)).toBe(Math.round(sum));
  });
});

test('a bare number, a negative one and trailing junk are refused', () => {
  check(fc.nat(), fc.constantFrom('#', '#.5', '-#s', 'x#h', '#s!', '#s5', '#,5s', '#e3s'), (number, form) => {
    expect(valueOrClearError(() => parseDuration(form.replace('#', number)))).toBeNull();
  });
});

test('a range has its two ends, unless it runs backwards', () => {
  check(fc.nat(), fc.nat(), (minMs, maxMs) => {
    expect(valueOrClearError(() => parseDelay(`${minMs}ms..${maxMs}ms`))).toEqual(
      minMs > maxMs ? null : { minMs, maxMs },
    );
  });
});

test('a duration as shown reads back to within a twentieth', () => {
  check(fc.nat(1000), fc.constantFrom(...Object.values(UNITS)), fc.nat(999), (count, unitMs, extraMs) => {
    const ms = count * unitMs + extraMs;
    expect(Math.abs(parseDuration(formatDuration(ms)) - ms)).toBeLessThanOrEqual(ms / 20);
  });
});
