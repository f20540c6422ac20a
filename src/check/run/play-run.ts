import type { Attempt, Stray } from '../../journal/attempt.ts';
import type { ClientRun } from '../../judge/trial-evidence.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { awaitWork, type ServiceHooks } from './await-work.ts';
import type { Run } from './run.ts';
import { keepServing } from './service.ts';
import { superviseCommand } from './supervise.ts';

export interface ResultsHooks extends Pick<ServiceHooks, 'checkResults'> {
  /** Called once the work is over. A service is still running then, since the results may have to be asked of it. */
  readResults(): Promise<void>;
}

/** Starts a run's processes, waits for its end, and leaves none of them running. */
export async function playRun(run: Run, { events }: Simulation, results: ResultsHooks): Promise<ClientRun> {
  const { options, limits, replicas } = run.parts;
  const { command, service, signal } = options;
  const onArrived = (attempt: Attempt): void => run.noteArrival(attempt);
  const onFinished = (attempt: Attempt): void => run.noteFinished(attempt);
  const onStray = (stray: Stray): void => limits.noteStray(stray);
  const end = (): void => void limits.end(null);
  events.on('arrived', onArrived).on('finished', onFinished).on('stray', onStray);
  signal.addEventListener('abort', end);

  const servicesOver = new AbortController();
  const serving = service ? replicas.map((replica) => keepServing(run, replica, service, servicesOver.signal)) : [];
  let exitCode: number | null = null;
  let isCommandRunning = command !== undefined;
  const commanding = command
    ? superviseCommand(run, command).then((code) => {
        [exitCode, isCommandRunning] = [code, false];
        // With nothing failing and no work given, there is nothing to wait for.
        if (code !== 0 && !run.parts.baseline) end();
      })
    : Promise.resolve();
  for (const task of [...serving, commanding]) task.catch(end);

  try {
    await (service ? awaitWork(run, { ...results, isCommandRunning: () => isCommandRunning }) : commanding);
    end();
    await Promise.all([commanding, run.endFailure()]);
    signal.throwIfAborted();
    await results.readResults();
  } finally {
    end();
    servicesOver.abort();
    await Promise.allSettled([...serving, commanding]);
    events.off('arrived', onArrived).off('finished', onFinished).off('stray', onStray);
    signal.removeEventListener('abort', end);
  }
  await Promise.all(serving);
  signal.throwIfAborted();
  await run.settle();
  signal.throwIfAborted();
  return {
    ...limits.end(null),
    attempts: limits.attempts(),
    exitCode,
    isService: service !== undefined,
    isSupervised: run.isSupervised,
    neverReady: service && !run.hasBeenReady ? run.lastReadyOutput : null,
  };
}
