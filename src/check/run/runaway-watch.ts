import type { Attempt } from '../../journal/attempt.ts';
import { groupBy, inputOf, operationNamer } from '../../judge/operations.ts';
import { type Twins, twinsIn } from '../../judge/twins.ts';

/** Counts one run's attempts as they arrive, to notice a loop that has no end. */
export class RunawayWatch {
  readonly #nameOf = operationNamer();
  readonly #tallies = new Map<string, Attempt[]>();
  readonly #usual: Map<string, Attempt[]>;
  readonly #maxAttempts: number;
  readonly #twins: Twins;

  constructor(maxAttempts: number, baseline: readonly Attempt[]) {
    this.#maxAttempts = maxAttempts;
    this.#usual = groupBy(baseline, inputOf);
    this.#twins = twinsIn(baseline);
  }

  /** Once this attempt is one too many, returns it and those that it repeats. */
  note(attempt: Attempt): Attempt[] | undefined {
    const input = inputOf(attempt);
    const hasIdentifier = attempt.key !== null || attempt.transactionId !== null;
    // Rows that wrongly share a key are no retries of each other.
    const operation = `${hasIdentifier ? this.#nameOf(attempt) : ''} ${input}`;
    // A loop that also changes its identifiers shows only in how often its input comes.
    const usual = this.#usual.get(input ?? '');
    return (
      this.#count(`operation ${operation}`, attempt, this.#twins(attempt)) ??
      (usual && this.#count(`input ${input}`, attempt, usual.length))
    );
  }

  #count(name: string, attempt: Attempt, callers: number): Attempt[] | undefined {
    const tally = this.#tallies.get(name) ?? [];
    this.#tallies.set(name, tally);
    return tally.push(attempt) > this.#maxAttempts * callers ? tally : undefined;
  }
}
