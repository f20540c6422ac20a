import { elapsedMs } from '../time/real-time.ts';

interface Pace {
  minGapMs: number;
  /** The most of the thread's time that the work may take. The rest is for serving. */
  share: number;
}

/** One slow run, as when the machine was busy, must not leave the screen stale for long. */
const MAX_GAP_MS = 3000;

/** Runs some work when asked, and the dearer the work, the less often. */
export class Pacer {
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #isQueued = false;
  #isStopped = false;

  constructor(
    private readonly pace: Pace,
    private readonly work: () => void,
  ) {}

  soon(): void {
    if (this.#isStopped) return;
    this.#timer ??= setTimeout(() => this.#runIfDue(), Math.max(0, this.#dueMs - elapsedMs()));
  }

  /** Once for all the keys that arrived together. */
  now(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    queueMicrotask(() => {
      this.#isQueued = false;
      if (!this.#isStopped) this.#run();
    });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #runIfDue(): void {
    this.#timer = undefined;
    if (elapsedMs() < this.#dueMs) this.soon();
    else this.#run();
  }

  #run(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const beganMs = elapsedMs();
    this.work();
    const gapMs = (elapsedMs() - beganMs) / this.pace.share;
    this.#dueMs = beganMs + Math.min(Math.max(gapMs, this.pace.minGapMs), MAX_GAP_MS);
  }
}
