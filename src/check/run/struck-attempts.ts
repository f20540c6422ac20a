import type { Controls } from '../../server/control/controls.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';

/** The attempts during which a kill was sent. One that was in the engine stays there until its retry has come. */
export class StruckAttempts {
  /** Each with whether another process has started since. */
  readonly #attempts = new Map<Attempt, boolean>();

  constructor(private readonly controls: Controls) {}

  add(attempt: Attempt, { hasSuccessor }: { hasSuccessor: boolean }): void {
    this.#attempts.set(attempt, hasSuccessor);
  }

  successorIsStarting(): void {
    for (const attempt of this.#attempts.keys()) this.#attempts.set(attempt, true);
  }

  /** Releases the attempt that `retry` repeats or, with no `retry`, all of them. A call from before the restart is no retry, but an equal row. */
  release(retry?: Attempt): void {
    for (const [{ state, route, descriptor, effects }, hasSuccessor] of this.#attempts) {
      const isDue = !retry || (hasSuccessor && retry.route === route && retry.descriptor === descriptor);
      const rule = effects.find(({ effect }) => effect === 'killed');
      if (state === 'held' && rule && isDue) this.controls.release(rule.ruleId);
    }
  }
}
