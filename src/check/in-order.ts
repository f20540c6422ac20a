import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Works on up to `jobs` items at a time, and yields the results in the items' order.
 * When the caller stops, or one fails, the work still going on is aborted and awaited.
 */
export async function* inOrder<Item, Result>(
  items: Iterable<Item>,
  { jobs, signal }: { jobs: number; signal: AbortSignal },
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
): AsyncGenerator<Result> {
  const waiting = items[Symbol.iterator]();
  const started: Promise<Result>[] = [];
  const stopper = new AbortController();

  function startNext(): void {
    // One for each item, since Node warns of more than ten listeners on a signal.
    const own = AbortSignal.any([signal, stopper.signal]);
    const next = own.aborted ? null : waiting.next();
    if (!next || next.done) return;
    const result = work(next.value, own);
    // Wait a turn, so that no new item starts if the caller stops at this result.
    result.then(
      () => setImmediate(startNext),
      () => {},
    );
    started.push(result);
  }

  try {
    for (let job = 0; job < jobs; job += 1) startNext();
    for (let first = started.shift(); first; first = started.shift()) {
      yield await first;
      await nextTurn();
    }
    signal.throwIfAborted();
  } finally {
    stopper.abort();
    await Promise.allSettled(started);
  }
}
