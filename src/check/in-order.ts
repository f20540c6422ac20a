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
  const running = new Set<AbortController>();
  let isOver = false;

  function startNext(): void {
    const next = isOver || signal.aborted ? null : waiting.next();
    if (!next || next.done) return;
    const own = new AbortController();
    running.add(own);
    const result = work(next.value, own.signal).finally(() => running.delete(own));
    // A turn later, so that a caller who stops at this result has had its say.
    result.then(
      () => setImmediate(startNext),
      () => {},
    );
    started.push(result);
  }
  function abort(): void {
    isOver = true;
    for (const own of running) own.abort(signal.reason);
  }

  signal.addEventListener('abort', abort);
  try {
    for (let job = 0; job < jobs; job += 1) startNext();
    for (let first = started.shift(); first; first = started.shift()) {
      yield await first;
      await nextTurn();
    }
    signal.throwIfAborted();
  } finally {
    signal.removeEventListener('abort', abort);
    abort();
    await Promise.allSettled(started);
  }
}
