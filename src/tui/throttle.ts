import { elapsedMs } from '../time/real-time.ts';

interface Limits {
  minGapMs: number;
  /** The most of the thread's time that the work may take in the long run. The rest is for serving. */
  share: number;
}

/** How far ahead of its share, or behind it, the work may get. A quiet spell so buys a few prompt runs. */
const MAX_BURST_MS = 3000;

/** Runs some work when asked, and the dearer the work, the less often. */
export class Throttle {
  #timer: NodeJS.Timeout | undefined;
  #lastRunMs = -Infinity;
  /** When the runs so far will have come down to their share. */
  #withinShareAtMs = -Infinity;
  #isQueued = false;
  #isStopped = false;

  constructor(
    private readonly limits: Limits,
    private readonly work: () => void,
  ) {}

  soon(): void {
    if (this.#isStopped) return;
    this.#timer ??= setTimeout(() => this.#runIfDue(), Math.max(0, this.#waitMs()));
  }

  /** For the user's sake, so it counts against no share. It runs once for all the keys that arrived together. */
  now(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    queueMicrotask(() => {
      this.#isQueued = false;
      if (!this.#isStopped) this.work();
    });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #waitMs(): number {
    return Math.max(this.#lastRunMs + this.limits.minGapMs, this.#withinShareAtMs) - elapsedMs();
  }

  #runIfDue(): void {
    this.#timer = undefined;
    if (this.#waitMs() > 0) {
      this.soon();
      return;
    }
    const beganMs = elapsedMs();
    this.#lastRunMs = beganMs;
    this.work();
    const costMs = (elapsedMs() - beganMs) / this.limits.share;
    this.#withinShareAtMs = Math.min(
      Math.max(this.#withinShareAtMs, beganMs - MAX_BURST_MS) + costMs,
      beganMs + MAX_BURST_MS,
    );
  }
}
