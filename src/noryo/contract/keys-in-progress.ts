/** Lets one attempt at a time have a key. The others wait their turn, in order of arrival. */
export class KeysInProgress {
  readonly #waiters = new Map<string, Set<() => void>>();

  /** Takes the key and returns null or, if another attempt has it, returns the queue to join. */
  take(key: string): Set<() => void> | null {
    const queue = this.#waiters.get(key);
    if (!queue) this.#waiters.set(key, new Set());
    return queue ?? null;
  }

  /** Hands the key to the first waiter, which leaves the queue. */
  release(key: string): void {
    const [takeOver] = this.#waiters.get(key) ?? [];
    if (takeOver) takeOver();
    else this.#waiters.delete(key);
  }
}
