import { batched } from '../time/batched.ts';
import { after } from '../time/real-time.ts';

interface Pause {
  /** Ends by itself after this long. */
  ms?: number;
  /** Ends when its entry here is called. */
  queue?: Set<() => void>;
  /** Called as it ends, before anything else can run. */
  onEnd?: () => void;
}

/** Every way in which an attempt stands still: a delay, a hold, the wait for a key. One at a time, and each can be ended. */
export class Pauser {
  #end: ((wasCalled: boolean) => void) | null = null;

  /** Resolves with whether it was the queue that ended the pause. */
  pause({ ms, queue, onEnd }: Pause): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (wasCalled: boolean): void => {
        cancelTimer?.();
        queue?.delete(resume);
        this.#end = null;
        onEnd?.();
        resolve(wasCalled);
      };
      const resume = (): void => end(true);
      const cancelTimer = ms === undefined ? null : after(ms, () => batched(() => this.#end === end && end(false)));
      queue?.add(resume);
      this.#end = end;
    });
  }

  interrupt(): void {
    this.#end?.(false);
  }
}
