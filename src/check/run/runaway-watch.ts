import { groupBy, pairsOf } from '../../base/common/lists.ts';
import { operationNamer } from '../../judge/operations.ts';
import { twinsIn } from '../../judge/rows/callers.ts';
import { inputOf } from '../../judge/rows/same-work.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { BACKOFF_MS } from './durations.ts';

/** Counts one run's attempts as they arrive, to notice a loop that has no end. */
export class RunawayWatch {
  readonly #nameOf = operationNamer();
  readonly #tallies = new Map<string, Attempt[]>();
  readonly #usual: Map<string, Attempt[]>;
  readonly #maxAttempts: number;
  readonly #twins: (attempt: Attempt) => number;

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

  /** A new process counts its attempts from nothing. */
  forget(): void {
    this.#tallies.clear();
  }

  #count(name: string, attempt: Attempt, callers: number): Attempt[] | undefined {
    const tally = this.#tallies.get(name) ?? [];
    this.#tallies.set(name, tally);
    if (tally.push(attempt) <= this.#maxAttempts * callers) return undefined;
    this.forget();
    return tally;
  }
}

export function backsOff(attempts: readonly Attempt[]): boolean {
  return pairsOf(attempts).some(([earlier, later]) => later.arrivedMs - earlier.arrivedMs >= BACKOFF_MS);
}
