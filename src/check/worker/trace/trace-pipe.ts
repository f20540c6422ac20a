import { constants, openSync, readSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { execaSync } from 'execa';

const READ_BYTES = 16 * 1024;
/** More than a pipe holds, which depends on the size of the system's pages. */
const PROBE_BYTES = 2 * 1024 * 1024;
/** The end of a line, or the padding before its result. Unasked, strace pads to 40 columns at most. */
const END_OF_CALL = /\n| {64}/;

export interface TraceListener {
  /** A line that strace has padded comes without its result. */
  onLine(line: string): void;
  /** The start of a line, such as a call that has not returned. It may come several times, and then whole. */
  onPartialLine?(line: string): void;
}

/** The output of one strace, line by line as it happens. It goes through a pipe, since it holds the client's data. */
export class TracePipe {
  #partial = '';
  #isInPadding = false;
  readonly #descriptor: number;
  readonly #capacity: number;
  readonly #buffer = Buffer.allocUnsafe(READ_BYTES);
  readonly #socket: Socket;

  constructor(
    readonly path: string,
    private readonly listener: TraceListener,
  ) {
    execaSync('mkfifo', ['-m', '600', path]);
    // Open for writing too, so that it neither waits for strace nor ends with it.
    this.#descriptor = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
    const probe = Buffer.alloc(PROBE_BYTES);
    this.#capacity = writeSync(this.#descriptor, probe);
    readSync(this.#descriptor, probe);
    const onread = { buffer: this.#buffer, callback: (length: number) => this.#take(length) };
    const options = { fd: this.#descriptor, writable: false, onread };
    this.#socket = new Socket(options).resume();
  }

  /**
   * The options that keep a thread from returning from a call until the listener has heard of it, however slow we are.
   * strace lets a thread go on only once it has written its line, so we have it pad each with more than the pipe holds.
   */
  holding(longestLine: number): string[] {
    return ['-a', String(longestLine + this.#capacity + 2 * READ_BYTES)];
  }

  /** Reads all that the client has done so far. */
  catchUp(): void {
    try {
      for (;;) this.#take(readSync(this.#descriptor, this.#buffer));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
  }

  close(): void {
    this.catchUp();
    this.#socket.destroy();
  }

  /** Returns true, for the socket to read on. */
  #take(length: number): boolean {
    let text = this.#partial + this.#buffer.toString('latin1', 0, length);
    for (;;) {
      const end = this.#isInPadding ? text.indexOf('\n') : text.search(END_OF_CALL);
      if (end === -1) break;
      if (!this.#isInPadding) this.listener.onLine(text.slice(0, end));
      this.#isInPadding = text[end] === ' ';
      text = text.slice(end + 1);
    }
    this.#partial = this.#isInPadding ? '' : text;
    if (this.#partial) this.listener.onPartialLine?.(this.#partial);
    return true;
  }
}
