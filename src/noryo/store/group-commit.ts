type Atomically = <Result>(work: () => Result) => Result;

interface Write {
  work(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Commits the writes that are ready at the same moment as one transaction, since the commit is most of their cost. */
export class GroupCommit {
  readonly #ready: Write[] = [];

  constructor(private readonly atomically: Atomically) {}

  /** Resolves once `work` is committed, whole. It may be undone and run again, so it must touch only the store. */
  write<Result>(work: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      // A promise, since fake timers can replace queueMicrotask.
      if (this.#ready.push({ work, resolve, reject }) === 1)
        void Promise.resolve().then(() => this.#commit(this.#ready.splice(0)));
    });
  }

  #commit(writes: Write[]): void {
    try {
      const results = this.atomically(() => writes.map(({ work }) => work()));
      for (const [index, { resolve }] of writes.entries()) resolve(results[index]);
    } catch (error) {
      // One write's failure must not fail the others.
      if (writes.length === 1) writes[0]?.reject(error);
      else for (const write of writes) this.#commit([write]);
    }
  }
}
