import { fingerprint } from '../../noryo/contract/canonical-form.ts';

/** A longer key is kept as its hash: the transaction id of a refused call may fill a whole body. */
const MAX_KEY_LENGTH = 100;

export function shortKey(key: string): string {
  return key.length > MAX_KEY_LENGTH ? fingerprint(key) : key;
}

/** A map that forgets: it keeps at least the `size` entries used last, and at most twice that. */
export class RecentMap<Value> {
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();

  constructor(private readonly size = 50_000) {}

  /** The entry for a key, made by `create` if there is none. */
  obtain(given: string, create: () => Value): Value {
    const key = shortKey(given);
    const value = this.#young.get(key) ?? this.#old.get(key) ?? create();
    if (this.#young.size >= this.size) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
    return value;
  }
}
