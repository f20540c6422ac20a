import { constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { execa } from 'execa';
import type { Program } from '../program.ts';
import { straceWords } from './strace.ts';

/** A program's trace, line by line as it happens. It goes through a pipe, since it holds the client's data. */
export class Tracer {
  #partial = '';
  readonly #descriptor: number;
  readonly #pipe: Socket;

  private constructor(
    private readonly path: string,
    private readonly onLine: (line: string) => void,
  ) {
    // Open for writing too, so that it neither waits for strace nor ends with it.
    this.#descriptor = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
    this.#pipe = new Socket({ fd: this.#descriptor, writable: false }).on('data', (chunk) => this.#take(chunk));
  }

  /** @param path Where to make its pipe. */
  static async open(path: string, onLine: (line: string) => void): Promise<Tracer> {
    await execa('mkfifo', ['-m', '600', path]);
    return new Tracer(path, onLine);
  }

  /** The same program, traced the first time that it is started, or else for as long as `isWanted`. */
  traced(program: Program, strace: string, choice: string[], isWanted?: () => boolean): Program {
    let starts = 0;
    return {
      start: (launch) => {
        if (!(isWanted?.() ?? ++starts === 1)) return program.start(launch);
        // Some versions of Node would otherwise write files without a system call.
        const env = { ...launch.env, UV_USE_IO_URING: '0' };
        const wrapper = [...straceWords(strace, this.path, choice), ...(launch.wrapper ?? [])];
        return program.start({ ...launch, env, wrapper });
      },
    };
  }

  /** strace writes each line before it lets the client go on, so all that the client has done is in the pipe. */
  catchUp(): void {
    const buffer = Buffer.allocUnsafe(1 << 16);
    try {
      for (;;) this.#take(buffer.subarray(0, readSync(this.#descriptor, buffer)));
    } catch {
      // It is empty.
    }
  }

  close(): void {
    this.catchUp();
    this.#pipe.destroy();
  }

  #take(chunk: Buffer): void {
    const lines = (this.#partial + chunk.toString('latin1')).split('\n');
    this.#partial = lines.pop() as string;
    for (const line of lines) this.onLine(line);
  }
}
