import { InputError } from '../base/input/input-error.ts';
import { DAY_MS } from '../base/time/duration.ts';
import { wallMs } from '../base/time/real-time.ts';
import type { SqliteStore } from '../noryo/store/sqlite-store.ts';
import { ALL } from './workspaces.ts';

/** Twice this still gives a year of four digits. */
const MAX_OFFSET_MS = 1000 * 365 * DAY_MS;

/** Each workspace's clock: real time, plus its own advances, plus those made for all. */
export class Clocks {
  #offsets: Map<string, number>;

  constructor(private readonly store: SqliteStore) {
    this.#offsets = store.clockOffsets();
  }

  offsetMs(selector: string): number {
    const own = selector === ALL ? 0 : (this.#offsets.get(selector) ?? 0);
    return own + (this.#offsets.get(ALL) ?? 0);
  }

  nowMs(selector: string): number {
    return wallMs() + this.offsetMs(selector);
  }

  advance(selector: string, ms: number): void {
    const offsetMs = (this.#offsets.get(selector) ?? 0) + ms;
    if (offsetMs > MAX_OFFSET_MS) throw new InputError('a clock goes 1000 years ahead at most. Reset the workspace.');
    this.store.saveClockOffset(selector, offsetMs);
    this.#offsets.set(selector, offsetMs);
  }

  reload(): void {
    this.#offsets = this.store.clockOffsets();
  }
}
