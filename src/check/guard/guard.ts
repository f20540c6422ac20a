import { InputError } from '../../base/input/input-error.ts';
import type { Program } from '../worker/program.ts';
import type { Tracer } from '../worker/trace/tracer.ts';
import { watchConnections } from './connect-watch.ts';
import type { RefusingProxy } from './proxy.ts';
import { startProxy } from './proxy.ts';
import type { Place, Reach } from './reach.ts';
import { placeText } from './reach.ts';

const MAX_REFUSED = 20;

/** Keeps the client from calling anything that it may not reach, such as the real API. The user's shell lines are not guarded. */
export class Guard {
  private constructor(
    private readonly proxy: RefusingProxy,
    private readonly watch: Tracer | null,
    /** Resolves with where a process tried to connect, once it has been killed for that. */
    private readonly stopped: Promise<Place>,
    /** The hosts that the proxy has refused. */
    readonly refused: Set<string>,
  ) {}

  /** Null if the client may reach anything. */
  static async open(reach: Reach): Promise<Guard | null> {
    if (reach.isAny) return null;
    const refused = new Set<string>();
    const proxy = await startProxy(reach, (place) => refused.size < MAX_REFUSED && refused.add(place));
    let onStop = (_: Place): void => {};
    const stopped = new Promise<Place>((resolve) => {
      onStop = resolve;
    });
    return new Guard(proxy, await watchConnections(reach.addresses(), onStop), stopped, refused);
  }

  /** The same program behind our proxy. If it is watched, a connection that would leave the machine ends it, and the check. */
  confined(program: Program, isWatched: boolean): Program {
    const watch = isWatched ? this.watch : null;
    return {
      start: (launch) => {
        const env = { ...launch.env, ...this.proxy.variables({ ...process.env, ...launch.env }) };
        const running = program.start({ ...launch, env, wrapper: launch.wrapper ?? watch?.wrapper() });
        if (!watch) return running;
        let stoppedAt: Place | undefined;
        void this.stopped.then((place) => {
          stoppedAt = place;
          running.kill('SIGKILL');
        });
        const exited = running.exited.then((exitCode) => (stoppedAt ? Promise.reject(leakError(stoppedAt)) : exitCode));
        return { ...running, exited };
      },
    };
  }

  close(): void {
    this.proxy.close();
    this.watch?.close();
  }
}

function leakError(place: Place): InputError {
  const where = placeText(place);
  return new InputError(
    `the client tried to connect to ${where}, which is not this machine, and was stopped. If that is the real, billed API, have the client read its base URL from NORYO_BASE_URL, or give its own variable as --env NAME={url}. If it is safe to call in every trial, give --reach ${where}, or its name.`,
  );
}
