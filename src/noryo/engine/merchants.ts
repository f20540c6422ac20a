import type { Resolution } from '../contract/backend.ts';
import { canonicalDescriptor } from '../contract/canonical-form.ts';
import { PatternIndex } from './pattern-index.ts';
import { CONFIDENCE, NOT_FOUND } from './resolve-descriptor.ts';

/** What the engine answers. */
export interface MerchantResult {
  /** Needed unless the status is `not_found`. */
  name?: string;
  category?: string | null;
  website?: string | null;
  intermediary?: string | null;
  /** From 0 to 1. Default 0.97, or 0.3 for a `partial` result. */
  confidence?: number;
  /** Default `resolved`. */
  status?: 'resolved' | 'partial' | 'not_found';
}

/**
 * One of your own merchants.
 * @example
 * { match: '*ACME*', name: 'Acme Hardware', refreshes: [{ name: 'Acme Group' }, { status: 'not_found' }] }
 */
export interface MerchantEntry extends MerchantResult {
  /** The descriptors that it answers. Case and spacing do not count, and `*` stands for any run of characters. */
  match: string;
  /** What each refresh of a transaction gives in turn. The last repeats. A field left out keeps its current value. */
  refreshes?: MerchantResult[];
}

/** A user's merchants, validated and indexed. It never changes, so any number of simulators may share one. */
export class Merchants {
  readonly #index: PatternIndex;

  constructor(readonly entries: readonly MerchantEntry[]) {
    this.#index = new PatternIndex(entries.map(({ match }) => canonicalDescriptor(match)));
  }

  find(descriptor: string): MerchantEntry | undefined {
    return this.entries[this.#index.firstFit(canonicalDescriptor(descriptor))];
  }
}

/** The answer to a transaction's nth refresh or, given 0, to its create. */
export function resolutionOf(entry: MerchantEntry, nthRefresh: number): Resolution {
  const result = resultsOf(entry)
    .slice(0, nthRefresh + 1)
    .at(-1) as MerchantResult;
  const { status = 'resolved', name = '', category = null, website = null, intermediary = null, confidence } = result;
  if (status === 'not_found') return NOT_FOUND;
  return { status, merchant: { name, category, website, intermediary, confidence: confidence ?? CONFIDENCE[status] } };
}

/** The create's result, then each refresh's. As at Noryo, only a refresh that resolves changes the current result. */
export function resultsOf({ refreshes = [], ...created }: MerchantEntry): MerchantResult[] {
  let current: MerchantResult = created;
  const refreshed = refreshes.map((changes) => {
    const result = { ...current, status: 'resolved' as const, ...changes };
    if (result.status === 'resolved') current = result;
    return result;
  });
  return [created, ...refreshed];
}

const MAX_MISSES = 200;

/** Which of a list's entries one simulation has used, and some of the descriptors that none matched. */
export class MerchantUse {
  readonly used = new Set<MerchantEntry>();
  readonly missed = new Set<string>();

  constructor(readonly merchants: Merchants) {}

  find(descriptor: string): MerchantEntry | undefined {
    const entry = this.merchants.find(descriptor);
    if (entry) this.used.add(entry);
    else if (this.missed.size < MAX_MISSES) this.missed.add(descriptor);
    return entry;
  }
}
