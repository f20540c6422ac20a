import type { ServerResponse } from 'node:http';
import { after, elapsedMs } from '../../base/time/real-time.ts';

const PIECE_BYTES = 4;
/** A short delay gets fewer and larger pieces. */
const MIN_GAP_MS = 10;
/** In UTF-8, a byte from here up begins a character of several. */
const FIRST_LEAD_BYTE = 0xc0;

/** Writes a body a few bytes at a time, evenly over `overMs`. A piece ends inside every multi-byte character. */
export class Trickle {
  #written = 0;
  #cancelTimer: () => void;
  readonly #startMs = elapsedMs();
  readonly #gapMs: number;

  /** `onProgress` is told what has gone out, just before each piece does. */
  constructor(
    private readonly response: ServerResponse,
    private readonly body: Buffer,
    private readonly overMs: number,
    private readonly onProgress: (sent: Buffer) => void,
  ) {
    this.#gapMs = Math.max(MIN_GAP_MS, (overMs * PIECE_BYTES) / body.length);
    response.flushHeaders();
    this.#cancelTimer = after(Math.min(this.#gapMs, overMs), () => this.#writeWhatIsDue());
    response.once('close', () => this.#cancelTimer());
  }

  /** Sends one byte ahead of its time, unless that is the last. */
  nudge(): void {
    this.#writeUpTo(Math.min(this.#written + 1, this.body.length - 1));
  }

  #writeWhatIsDue(): void {
    const spentMs = elapsedMs() - this.#startMs;
    if (!this.response.socket?.writable) return;
    const due = spentMs >= this.overMs ? this.body.length : Math.floor((this.body.length * spentMs) / this.overMs);
    const lead = this.body.subarray(this.#written, due).findIndex((byte) => byte >= FIRST_LEAD_BYTE);
    this.#writeUpTo(lead < 0 ? due : this.#written + lead + 1);
    if (this.#written === this.body.length) return;
    const gapMs = lead < 0 ? Math.min(this.#gapMs, this.overMs - spentMs) : MIN_GAP_MS;
    this.#cancelTimer = after(gapMs, () => this.#writeWhatIsDue());
  }

  #writeUpTo(length: number): void {
    if (length <= this.#written) return;
    const piece = this.body.subarray(this.#written, length);
    this.#written = length;
    this.onProgress(this.body.subarray(0, length));
    if (length < this.body.length) this.response.write(piece);
    else this.response.end(piece);
  }
}
