import { join } from 'node:path';
import { temporaryFolder } from '../leftovers.ts';
import type { Program } from '../program.ts';
import { straceWords } from './strace.ts';
import { type TraceListener, TracePipe } from './trace-pipe.ts';

export interface Tracing extends TraceListener {
  /** The strace program. */
  strace: string;
  /** The options that choose the calls. */
  choice: string[];
  /** If set, a thread whose line is no longer than this stays in its call until `onLine` has returned. */
  holdsLinesUpTo?: number;
}

/** Traces programs, each through a pipe of its own. */
export class Tracer {
  readonly #folder = temporaryFolder();
  readonly #pipes: TracePipe[] = [];

  constructor(private readonly tracing: Tracing) {}

  /** The words to put before one command. */
  wrapper(): string[] {
    const { strace, choice, holdsLinesUpTo } = this.tracing;
    const pipe = new TracePipe(join(this.#folder.path, `trace-${this.#pipes.length}`), this.tracing);
    this.#pipes.push(pipe);
    return straceWords(strace, pipe.path, [...choice, ...(holdsLinesUpTo ? pipe.holding(holdsLinesUpTo) : [])]);
  }

  /** The same program, traced the first time that it is started, or else for as long as `isWanted`. */
  traced(program: Program, isWanted?: () => boolean): Program {
    let starts = 0;
    return {
      start: (launch) => {
        if (!(isWanted?.() ?? ++starts === 1)) return program.start(launch);
        // Some versions of Node would otherwise write files without a system call.
        const env = { ...launch.env, UV_USE_IO_URING: '0' };
        return program.start({ ...launch, env, wrapper: [...this.wrapper(), ...(launch.wrapper ?? [])] });
      },
    };
  }

  catchUp(): void {
    for (const pipe of this.#pipes) pipe.catchUp();
  }

  close(): void {
    for (const pipe of this.#pipes.splice(0)) pipe.close();
    this.#folder.remove();
  }
}
