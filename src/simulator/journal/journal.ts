import { detached } from '../../base/input/detached.ts';
import { CREATE_PATH } from '../../noryo/contract/call.ts';
import type { Attempt, Stray } from './attempt.ts';
import { bytesOfHeaders } from './headers.ts';

const MAX_STRAYS = 100;
/** Roughly what an attempt takes besides its request: its fields and its response. */
const ATTEMPT_OVERHEAD_BYTES = 1500;

/** One workspace's attempts, from their arrival. When it is full it drops the oldest, and counts them so that no verdict passes on a part. */
export class Journal {
  dropped = 0;
  bytes = 0;
  /** The latest requests that never became a create or a refresh, such as those to a wrong path. */
  readonly strays: Stray[] = [];
  /** Dropping from the front of a long array moves all of it, so the front is blanked and trimmed in batches. */
  #slots: (Attempt | undefined)[] = [];
  #first = 0;

  /** @param wireBytes Roughly what an answer takes in a wire's shape, which is held beside ours. */
  constructor(private readonly wireBytes = 0) {}

  get size(): number {
    return this.#slots.length - this.#first;
  }

  /** Oldest first. */
  attempts(): Attempt[] {
    return this.#slots.slice(this.#first) as Attempt[];
  }

  add(attempt: Attempt): void {
    // The path is a slice of the URL, whose query string is not counted.
    attempt.path = attempt.route === 'create' ? CREATE_PATH : detached(attempt.path);
    attempt.enrichmentId &&= detached(attempt.enrichmentId);
    this.#slots.push(attempt);
    this.bytes += bytesOf(attempt) + this.wireBytes;
  }

  addStray(stray: Stray): void {
    if (this.strays.push({ ...stray, path: detached(stray.path) }) > MAX_STRAYS) this.strays.shift();
  }

  /** Starts afresh, with only the attempts that are unfinished. Returns how many others it has had. */
  clear(): number {
    const unfinished = this.attempts().filter(({ state }) => state !== 'finished');
    const count = this.dropped + this.size - unfinished.length;
    [this.#slots, this.#first, this.bytes, this.dropped, this.strays.length] = [[], 0, 0, 0, 0];
    for (const attempt of unfinished) this.add(attempt);
    return count;
  }

  trim(maxAttempts: number, maxBytes: number = Number.POSITIVE_INFINITY): void {
    while (this.size > maxAttempts || this.bytes > Math.max(0, maxBytes)) {
      this.bytes -= bytesOf(this.#slots[this.#first] as Attempt) + this.wireBytes;
      this.#slots[this.#first++] = undefined;
      this.dropped += 1;
    }
    if (this.#first > this.size) [this.#slots, this.#first] = [this.attempts(), 0];
  }
}

/** A character may take two bytes. The id and descriptor are held beside the body, and again in the response. */
function bytesOf({ headers, body, path, key, enrichmentId, transactionId, descriptor }: Attempt): number {
  const echoed = (transactionId?.length ?? 0) + (descriptor?.length ?? 0);
  const characters = body.length + path.length + (key?.length ?? 0) + (enrichmentId?.length ?? 0) + 2 * echoed;
  return ATTEMPT_OVERHEAD_BYTES + bytesOfHeaders(headers) + 2 * characters;
}
