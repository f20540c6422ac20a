import { type Match, type Matcher, matcherFor, matchesAll } from '../../simulator/faults/match.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { readJournals, unfinishedAttempts } from './read-journals.ts';

/** Counts the attempts that a wait concerns. It reads the journal once, and then follows each attempt as it moves. */
export class AttemptWatch {
  readonly unfinished = new Set<Attempt>();
  /** Those of the unfinished that are not parked. */
  readonly running = new Set<Attempt>();
  readonly #matches: Matcher;
  #arrived = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly selector: string,
    private readonly match?: Match,
  ) {
    this.#matches = matcherFor(match);
    this.#countAfresh();
    simulation.events.on('moved', this.#follow).on('reset', this.#onReset);
  }

  /** How many have finished or are parked. */
  get atRest(): number {
    return this.#arrived - this.running.size;
  }

  stop(): void {
    this.simulation.events.off('moved', this.#follow).off('reset', this.#onReset);
  }

  #countAfresh(): void {
    const workspaces = this.simulation.workspaces.select(this.selector);
    this.unfinished.clear();
    this.running.clear();
    this.#arrived = 0;
    for (const attempt of unfinishedAttempts(workspaces)) this.#follow(attempt);
    if (matchesAll(this.match)) {
      this.#arrived = workspaces.reduce((sum, { journal }) => sum + journal.size + journal.dropped, 0);
    } else {
      this.#arrived += readJournals(workspaces, this.match).attempts.filter(({ state }) => state === 'finished').length;
    }
  }

  readonly #follow = (attempt: Attempt): void => {
    if (!this.unfinished.has(attempt)) {
      if ((this.selector !== ALL && attempt.workspace !== this.selector) || !this.#matches(attempt)) return;
      this.#arrived += 1;
      this.unfinished.add(attempt);
    }
    if (attempt.state === 'running') this.running.add(attempt);
    else this.running.delete(attempt);
    if (attempt.state === 'finished') this.unfinished.delete(attempt);
  };

  readonly #onReset = (selector: string): void => {
    if (selector === this.selector || selector === ALL || this.selector === ALL) this.#countAfresh();
  };
}
