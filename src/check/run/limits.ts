import type { Controls } from '../../control/controls.ts';
import type { Attempt, Stray } from '../../journal/attempt.ts';
import type { ClientRun } from '../../judge/trial-evidence.ts';
import { after, elapsedMs } from '../../time/real-time.ts';

/** POSTs to a wrong path, with no attempt among them, after which there is nothing more to learn. */
const MAX_STRAYS = 100;

type Ending = Pick<ClientRun, 'stoppedBy' | 'runaway' | 'hung' | 'durationMs'>;

/** When a run is over, and why. It notes what the client was doing just then, before our signals change that. */
export class Limits {
  ending: Ending | null = null;
  readonly #over = new AbortController();
  readonly #startMs = elapsedMs();
  readonly #lastSequence: number;
  #cancelTimer: (() => void) | undefined;
  #strayCount = 0;

  constructor(
    private readonly controls: Controls,
    private readonly timeLimitMs: number | undefined,
  ) {
    this.#lastSequence = controls.journal().attempts.at(-1)?.sequence ?? 0;
    this.restartClock();
  }

  /** Aborted once the run is over, which terminates its processes. */
  get signal(): AbortSignal {
    return this.#over.signal;
  }

  /** Those that have arrived during this run. */
  attempts(): Attempt[] {
    return this.controls.journal().attempts.filter(({ sequence }) => sequence > this.#lastSequence);
  }

  /** Grants the whole time limit again, after `pauseMs`. */
  restartClock(pauseMs = 0): void {
    if (this.timeLimitMs !== undefined) this.endAfter(pauseMs + this.timeLimitMs);
  }

  /** Replaces the time limit. */
  endAfter(ms: number): void {
    this.#cancelTimer?.();
    if (!this.ending) this.#cancelTimer = after(ms, () => this.end('time-limit'));
  }

  noteStray({ method }: Stray): void {
    if (method === 'POST' && ++this.#strayCount === MAX_STRAYS && this.attempts().length === 0) this.end('strays');
  }

  /** Only the first call counts. */
  end(stoppedBy: ClientRun['stoppedBy'], runaway: Attempt[] = []): Ending {
    if (!this.ending) {
      // Copies, since the journal will say that the client gave up, when it was we who stopped it.
      const hung = this.attempts().flatMap((attempt) => (attempt.state === 'hung' ? { ...attempt } : []));
      this.ending = { stoppedBy, runaway, hung, durationMs: elapsedMs() - this.#startMs };
      this.#cancelTimer?.();
      this.#over.abort();
    }
    return this.ending;
  }

  /** Ends early if the run does. */
  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.signal.removeEventListener('abort', wake);
        resolve();
      };
      const cancel = after(this.ending ? 0 : ms, wake);
      this.signal.addEventListener('abort', wake);
    });
  }
}
