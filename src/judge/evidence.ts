import type { Attempt } from '../journal/attempt.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import { findPair, groupBy, inputOf, lastOf, type Operation, operationsOf, pairsOf, scoped } from './operations.ts';
import { type Twins, twinsIn } from './twins.ts';
import { endedMs, isSameDay, isUnconfirmed, wasToldToWaitLong } from './what-client-knew.ts';
import { workOf } from './work.ts';

/** A retry may reach us a little before we notice that the client has left the attempt before it. */
const LEAVING_MS = 50;
/** The journal rounds its times. */
const ROUNDING_MS = 0.02;

export interface EvidenceOptions {
  /** No more attempts will come, so a retry that has not come never will. */
  isOver: boolean;
  /** What the client sends when nothing fails, if that is known. */
  baseline?: readonly Attempt[];
  /** What happened to the client's processes, if that is known. */
  events?: readonly TimelineEvent[];
  queue?: Evidence['queue'];
}

/** A journal, indexed once for all the mistakes. */
export class Evidence {
  readonly isOver: boolean;
  readonly operations: Operation[];
  /** Those with more than one attempt, which alone can show how the client retries. */
  readonly repeated: Operation[];
  /** The attempts under each key. */
  readonly byKey: Map<string, [Attempt, ...Attempt[]]>;
  /** The operations that ask for each economic input. */
  readonly byInput: Map<string, [Operation, ...Operation[]]>;
  /** For an operation that was dropped after one unconfirmed attempt, the next to ask the same under new identifiers. */
  readonly successors = new Map<Operation, Operation>();
  /** Whether something outside the retry loop may give the client the same job again. */
  readonly queue: 'none' | 'likely' | 'declared';
  readonly #startsMs: number[];
  readonly #hasReplicas: boolean;
  readonly #twins: Twins;
  readonly #usual: Map<string, Attempt[]>;
  readonly #longWait: Attempt | undefined;

  constructor(
    readonly attempts: readonly Attempt[],
    { isOver, baseline = [], events = [], queue = 'none' }: EvidenceOptions,
  ) {
    this.isOver = isOver;
    this.queue = queue;
    this.#startsMs = events.flatMap(({ kind, atMs }) => (kind === 'start' ? atMs : []));
    this.#hasReplicas = events.some(({ replica }) => replica === 2);
    this.#twins = twinsIn(baseline);
    this.#usual = groupBy(baseline, workOf);
    this.#longWait = attempts.findLast(wasToldToWaitLong);
    this.operations = operationsOf(attempts);
    this.repeated = this.operations.filter((operation) => operation.length > 1);
    this.byKey = groupBy(attempts, keyOf);
    this.byInput = groupBy(this.operations, ([first]) => inputOf(first));
    for (const operations of isOver ? this.byInput.values() : []) {
      for (const [earlier, later] of pairsOf(operations)) {
        if (this.wasDropped(earlier) && this.remembers(earlier[0], later[0])) this.successors.set(earlier, later);
      }
    }
  }

  /** Whoever sent the later attempt can be expected to know of the earlier: it is one process, on one day. */
  remembers(earlier: Attempt, later: Attempt): boolean {
    return !this.#hasReplicas && isSameDay(earlier, later) && !this.#startedBetween(earlier, later);
  }

  /** A later process asked for its input again. Only the bill can say whether that did harm. */
  wasTakenOver(operation: Operation): boolean {
    const [latest] = lastOf(this.byInput.get(inputOf(operation[0]) ?? '') ?? [operation]);
    return this.#startedBetween(lastOf(operation), latest);
  }

  #startedBetween(earlier: Attempt, later: Attempt): boolean {
    return this.#startsMs.some((startMs) => earlier.arrivedMs < startMs && startMs < later.arrivedMs);
  }

  /** Its only attempt is unconfirmed, and neither of its identifiers returns. */
  wasDropped(operation: Operation): boolean {
    const [only] = operation;
    if (operation.length > 1 || !isUnconfirmed(only)) return false;
    return lastOf(this.byKey.get(keyOf(only) ?? '') ?? operation) === only;
  }

  /** It was told to wait very long, or was under way beside the one that was when the client stopped. */
  wasPutOff(operation: Operation): boolean {
    const [last, told] = [lastOf(operation), this.#longWait];
    if (!told || wasToldToWaitLong(last)) return told !== undefined;
    return operation[0].arrivedMs <= endedMs(told) && endedMs(last) >= told.arrivedMs;
  }

  /** How often the baseline asks for what this attempt does, if it does. */
  usualCount(attempt: Attempt): number | undefined {
    return this.#usual.get(workOf(attempt) ?? '')?.length;
  }

  /** No later operation asks for its economic input. */
  isLastToAsk(operation: Operation): boolean {
    return lastOf(this.byInput.get(inputOf(operation[0]) ?? '') ?? [operation]) === operation;
  }

  /**
   * How many independent callers may be behind an operation. An attempt that follows an answer is a reaction to it
   * only if there is one. Two attempts in flight together, as twins or hedges are, show that there may be any number.
   */
  callersOf(operation: Operation): number {
    const twins = this.#twins(operation[0]);
    if (twins > 1) return twins;
    return findPair(operation, overlap) ? Number.POSITIVE_INFINITY : 1;
  }
}

function overlap(earlier: Attempt, later: Attempt): boolean {
  return later.arrivedMs < endedMs(earlier) - (earlier.clientSaw?.outcome === 'gave-up' ? LEAVING_MS : ROUNDING_MS);
}

function keyOf(attempt: Attempt): string | null {
  return attempt.key === null ? null : scoped(attempt, attempt.key);
}
