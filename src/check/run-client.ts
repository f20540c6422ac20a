import { type Launch, type Program, runToEnd } from '../client/program.ts';
import { Controls } from '../control/controls.ts';
import type { Attempt, Stray } from '../journal/attempt.ts';
import type { ClientRun } from '../judge/trial-evidence.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { ALL } from '../simulator/workspaces.ts';
import { SECOND_MS } from '../time/duration.ts';
import { after, elapsedMs } from '../time/real-time.ts';
import { RunawayWatch } from './runaway-watch.ts';

/** POSTs to a wrong path, with no attempt among them, after which there is nothing more to learn. */
const MAX_STRAYS = 100;
/** For attempts that outlive the command. The default bounds end one well before. */
const RUNNING_WAIT_MS = 30 * SECOND_MS;
const PARKED_WAIT_MS = 2 * SECOND_MS;

export interface RunLimits {
  timeLimitMs: number | undefined;
  maxAttempts: number;
  baseline: readonly Attempt[];
  signal: AbortSignal;
}

/** Runs the user's command once, within its limits, and then lets its attempts finish. */
export async function runClient(
  simulation: Simulation,
  client: Program,
  launch: Launch,
  { timeLimitMs, maxAttempts, baseline, signal }: RunLimits,
): Promise<ClientRun> {
  const controls = new Controls(simulation, ALL);
  const lastSequence = controls.journal().attempts.at(-1)?.sequence ?? 0;
  const ownAttempts = (): Attempt[] => controls.journal().attempts.filter(({ sequence }) => sequence > lastSequence);
  const startMs = elapsedMs();
  const stopper = new AbortController();
  let stopped: Omit<ClientRun, 'attempts'> | undefined;

  function stop(stoppedBy: ClientRun['stoppedBy'], sequences: number[] = []): void {
    if (stopped) return;
    const tooMany = new Set(sequences);
    const runaway = ownAttempts().filter(({ sequence }) => tooMany.has(sequence));
    // Copies, since the journal will say that the client gave up, when it was we who stopped it.
    const hung = ownAttempts().flatMap((attempt) => (attempt.state === 'hung' ? { ...attempt } : []));
    stopped = { stoppedBy, runaway, hung, exitCode: null, durationMs: elapsedMs() - startMs };
    stopper.abort();
  }

  const watch = new RunawayWatch(maxAttempts, baseline);
  const onArrived = (attempt: Attempt): void => {
    const sequences = watch.note(attempt);
    if (sequences) stop('max-attempts', sequences);
  };
  let strayCount = 0;
  const onStray = ({ method }: Stray): void => {
    if (method === 'POST' && ++strayCount === MAX_STRAYS && controls.journal().attempts.length === 0) stop('strays');
  };
  const interrupt = (): void => stopper.abort();
  signal.throwIfAborted();
  signal.addEventListener('abort', interrupt);
  simulation.events.on('arrived', onArrived).on('stray', onStray);
  const cancelTimer = timeLimitMs === undefined ? undefined : after(timeLimitMs, () => stop('time-limit'));

  const exitCode = await runToEnd(client, launch, stopper.signal).finally(() => {
    cancelTimer?.();
    simulation.events.off('arrived', onArrived).off('stray', onStray);
    signal.removeEventListener('abort', interrupt);
  });
  signal.throwIfAborted();
  const ending = stopped ?? { stoppedBy: null, runaway: [], hung: [], exitCode, durationMs: elapsedMs() - startMs };
  await controls.waitForQuiet(RUNNING_WAIT_MS, PARKED_WAIT_MS);
  return { ...ending, attempts: ownAttempts() };
}
