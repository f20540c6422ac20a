import { orNull } from '../../base/common/or-null.ts';
import { InputError } from '../../base/input/input-error.ts';
import { quoted } from '../../base/input/printable.ts';
import { parseDuration } from '../../base/time/duration.ts';

const MAX_COUNT = 1_000_000;

interface Limit {
  count: number;
  windowMs: number;
}

/** Reads `5/s`, `300 per minute` or `100/10m`. */
export function parseLimit(written: string): Limit {
  const [, digits, time = ''] = /^(\d+)\s*(?:\/|per\b)(.+)$/i.exec(written.trim()) ?? [];
  const count = Number(digits);
  const windowMs = orNull(() => parseDuration(/^\s*[a-z]/i.test(time) ? `1${time}` : time)) ?? 0;
  if (count >= 1 && count <= MAX_COUNT && windowMs > 0) return { count, windowMs };
  throw new InputError(
    `${quoted(written)} is not a limit. Write a count from 1 to ${MAX_COUNT} and a time, like 5/s, 300/m or 100/10s.`,
  );
}

/** Admits at most `count` attempts in any stretch of `windowMs`. One that is turned away does not count. */
export class Quota {
  /** When the latest attempts were admitted, as a ring. Once it is full, `#next` is the oldest. */
  readonly #admittedMs: number[] = [];
  #next = 0;

  constructor(private readonly limit: Limit) {}

  /** Admits an attempt and returns 0, or returns how long it is until there is room. */
  admit(nowMs: number): number {
    const oldestMs = this.#admittedMs[this.#next];
    const waitMs = oldestMs === undefined ? 0 : oldestMs + this.limit.windowMs - nowMs;
    if (waitMs > 0) return waitMs;
    this.#admittedMs[this.#next] = nowMs;
    this.#next = (this.#next + 1) % this.limit.count;
    return 0;
  }
}
