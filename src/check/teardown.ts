import type { EventEmitter } from 'node:events';

/** What has been set up, to be undone in reverse. */
export class Teardown {
  readonly #steps: (() => unknown)[] = [];

  add(undo: () => unknown): void {
    this.#steps.push(undo);
  }

  /** Listens until the teardown. */
  listen<Value>(emitter: EventEmitter, event: string, listener: (value: Value) => void): void {
    emitter.on(event, listener);
    this.add(() => emitter.off(event, listener));
  }

  /** Does the work, and then every step, whatever fails. The first error is the one that is thrown. */
  async after<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = work();
    const errors: unknown[] = [];
    await result.catch((error) => errors.push(error));
    for (let undo = this.#steps.pop(); undo; undo = this.#steps.pop()) {
      try {
        await undo();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    return result;
  }
}
