import type { RunPlan } from '../run/run-options.ts';
import type { Stage } from '../stage.ts';
import { Teardown } from '../teardown.ts';
import type { Program } from '../worker/program.ts';
import type { Fate } from '../worker/relay/relay.ts';
import { Relay } from '../worker/relay/relay.ts';
import { storesIn } from '../worker/relay/store-url.ts';
import type { Step } from '../worker/trace/step.ts';
import { StepReader } from '../worker/trace/step-reader.ts';
import { CHOICES } from '../worker/trace/strace.ts';
import type { Tracing } from '../worker/trace/tracer.ts';
import { Tracer } from '../worker/trace/tracer.ts';

export interface WriteWatch {
  reader: StepReader;
  relays: Relay[];
  /** A sentence for each URL that cannot be relayed. */
  unrelayed: string[];
}

interface Trace extends Pick<Tracing, 'strace' | 'holdsLinesUpTo'> {
  services: (string | undefined)[];
}

interface Watching {
  /** With no strace, only relayed writes are seen. */
  trace?: Trace;
  /** Only for a relayed step can it say what becomes of it. */
  onStep?(step: Step): Fate;
  /** Called before the client starts. */
  planFor?(watch: WriteWatch): RunPlan;
}

/** Runs the client with a relay before each of its stores, and tells of its own writes as they happen. */
export function runWatched(stage: Stage, { trace, onStep, planFor }: Watching): Promise<WriteWatch> {
  const teardown = new Teardown();
  return teardown.after(async () => {
    const { stores, problems } = storesIn(await stage.sandbox.env(1));
    const relayPorts: number[] = [];
    const reader = new StepReader(Number(new URL(stage.server.url).port), stage.sandbox.stateDir, relayPorts);
    // What a service writes as we stop it is none of its work.
    const isOver = (): boolean => stage.current?.isStoppingServices ?? false;
    let afterCalls = 0;
    teardown.listen(stage.events, 'arrived', () => ++afterCalls);

    const tracers = new Map<string | undefined, Tracer>();
    for (const service of trace?.services ?? []) {
      const onLine = (line: string): void => {
        const step = isOver() ? null : reader.read(line, service);
        if (step) onStep?.(step);
      };
      const tracer = new Tracer({ ...(trace as Trace), choice: CHOICES.writes, onLine });
      tracers.set(service, tracer);
      teardown.add(() => tracer.close());
    }

    // Each service has relays of its own, which tells whose write it is.
    const relays = new Map(stage.workerNames.map((service) => [service, [] as Relay[]]));
    for (const [service, own] of relays) {
      for (const store of stores) {
        const relay = await Relay.open(store, (write) => {
          if (isOver()) return 'pass';
          tracers.get(service)?.catchUp();
          const step = reader.add(write, { service, afterCalls });
          return onStep?.(step) ?? 'pass';
        });
        own.push(relay);
        relayPorts.push(relay.port);
        teardown.add(() => relay.close());
      }
    }

    const wrapWorker = (program: Program, service?: string): Program => {
      const urls = Object.fromEntries(
        (relays.get(service) ?? []).map(({ store, port }) => [store.variable, store.urlFor(port)]),
      );
      const inner = tracers.get(service)?.traced(program) ?? program;
      return { start: (launch) => inner.start({ ...launch, env: { ...launch.env, ...urls } }) };
    };
    const watch = { reader, relays: [...relays.values()].flat(), unrelayed: problems };
    await stage.run({ ...planFor?.(watch), wrapWorker });
    return watch;
  });
}
