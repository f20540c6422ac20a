import type { Attempt } from '../simulator/journal/attempt.ts';
import type { Simulation } from '../simulator/simulation.ts';

/** Notices a call that is sent on a connection whose last answer a fault is still keeping back. The client will read that answer first. */
export class LateAnswerWatch {
  /** Request ids. */
  readonly behindLateAnswers: string[] = [];
  /** By the client's port. */
  readonly #latest = new Map<number | undefined, Attempt>();

  constructor(simulation: Simulation) {
    simulation.events.on('arrived', (attempt: Attempt) => {
      const port = simulation.connectionOf(attempt)?.clientPort;
      const earlier = this.#latest.get(port);
      const isOwed = port !== undefined && earlier?.clientSaw === null && earlier.effects.length > 0;
      if (isOwed) this.behindLateAnswers.push(attempt.requestId);
      this.#latest.set(port, attempt);
    });
  }
}
