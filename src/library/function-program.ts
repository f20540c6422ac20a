import { AsyncLocalStorage, createHook } from 'node:async_hooks';
import { inspect } from 'node:util';
import type { Program } from '../check/worker/program.ts';
import type { ClientContext } from './check-options.ts';

const EXIT_CODES = { SIGTERM: 143, SIGKILL: 137 };

interface Life {
  ending: AbortController;
  timers: NodeJS.Timeout[];
}

/** Runs the user's functions as programs. */
export class FunctionRunner {
  readonly #lives = new AsyncLocalStorage<Life>();
  /** A function that ignores its signal may be asleep for an hour, which must not keep the test runner alive. */
  readonly #timerWatch = createHook({
    init: (_id, type, _trigger, timer: NodeJS.Timeout) => {
      const life = type === 'Timeout' ? this.#lives.getStore() : undefined;
      if (life?.ending.signal.reason instanceof Stopped) process.nextTick(() => timer.unref());
      else life?.timers.push(timer);
    },
  }).enable();

  constructor(private readonly ca: string | undefined) {}

  /** Resolving is exit 0, and rejecting exit 1. Any signal ends it at once. `print` gives its standard output. */
  program<Result>(work: (context: ClientContext) => Result, print?: (result: Awaited<Result>) => string): Program {
    return {
      start: ({ env, onOutput }) => {
        const life: Life = { ending: new AbortController(), timers: [] };
        const { signal } = life.ending;
        const { NORYO_BASE_URL: url = '', NORYO_API_KEY: apiKey = '', NORYO_SIM_STATE_DIR: dir = '' } = env;
        const ended = this.#lives.run(life, async () => {
          try {
            const result = await work({ url, apiKey, signal, dir, ca: this.ca });
            if (print) onOutput(Buffer.from(print(result)), 'stdout');
            return 0;
          } catch (error) {
            if (!signal.aborted) onOutput(Buffer.from(`${describeThrown(error)}\n`), 'stderr');
            return 1;
          }
        });
        const stopped = new Promise<number>((resolve) =>
          signal.addEventListener('abort', () => resolve(signal.reason.exitCode)),
        );
        return {
          exited: Promise.race([stopped, ended]),
          kill(name) {
            life.ending.abort(new Stopped(EXIT_CODES[name as keyof typeof EXIT_CODES]));
            for (const timer of life.timers) timer.unref();
          },
        };
      },
    };
  }

  close(): void {
    this.#timerWatch.disable();
    this.#lives.disable();
  }
}

class Stopped extends Error {
  override name = 'AbortError';

  constructor(readonly exitCode: number) {
    super('noryo-sim has stopped this run of the client.');
  }
}

/** With the one frame that says where. */
function describeThrown(error: unknown): string {
  return inspect(error).replace(/(\n +at .*)[\s\S]*/, '$1');
}
