import { elapsedMs } from '../base/time/real-time.ts';

interface Limits {
  minGapMs: number;
  /** The most of the thread's time that the work may take in the long run. The rest is for serving. */
  share: number;
}

/** The most idle time that can be saved up for quick runs, and the longest wait after a slow one. */
const MAX_BURST_MS = 3000;

/** Runs some work on request. The longer the work takes, the longer the gap before it runs again. */
export class Throttle {
  #timer: NodeJS.Timeout | undefined;
  #lastRunMs = -Infinity;
  /** The earliest time at which another run keeps the work within its share. */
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

  /** Runs without waiting or counting against the share, to answer input. Calls made together cause one run. */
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
    if (this.#waitMs() > 0) return void this.soon();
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
