import type { Writable } from 'node:stream';

const MAX_BACKLOG_LENGTH = 4 * 1024 * 1024;

/** Writes lines to a reader that may not keep up, or not read at all. Past a bounded backlog, it drops and counts them. */
export class LineLog {
  #dropped = 0;
  #waiting = 0;

  /** `onCaughtUp` is told how many lines were dropped, once the reader has taken all those before them. */
  constructor(
    private readonly stream: Writable,
    private readonly onCaughtUp: (dropped: number) => void,
  ) {
    stream.on('drain', () => {
      const dropped = this.#dropped;
      this.#dropped = 0;
      if (dropped > 0) this.onCaughtUp(dropped);
    });
  }

  /** How many lines would be lost if we exited now. A batch that is partly written counts whole. */
  get unsent(): number {
    return this.#dropped + this.#waiting;
  }

  write(line: string): void {
    if (!this.stream.writable) return;
    if (this.#dropped > 0 || this.stream.writableLength > MAX_BACKLOG_LENGTH) this.#dropped += 1;
    else {
      this.#waiting += 1;
      this.stream.write(`${line}\n`, this.#onWritten);
    }
  }

  readonly #onWritten = (): void => {
    this.#waiting -= 1;
  };
}
