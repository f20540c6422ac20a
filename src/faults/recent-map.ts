import { fingerprint } from '../contract/canonical-form.ts';

const GENERATION_SIZE = 50_000;
/** A longer key is kept as its hash: the transaction id of a refused call may fill a whole body. */
const MAX_KEY_LENGTH = 100;

/** A map that forgets: it keeps at least the 50,000 entries used last, and at most twice that. */
export class RecentMap<Value> {
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();

  /** The entry for a key, made by `create` if there is none. */
  obtain(given: string, create: () => Value): Value {
    const key = given.length > MAX_KEY_LENGTH ? fingerprint(given) : given;
    const value = this.#young.get(key) ?? this.#old.get(key) ?? create();
    if (this.#young.size >= GENERATION_SIZE) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
    return value;
  }
}
