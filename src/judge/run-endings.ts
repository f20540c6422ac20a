import type { Attempt } from '../journal/attempt.ts';
import type { ClientRun } from './history.ts';
import { operationsOf } from './operations.ts';

/** The attempt that kept a run waiting until its time limit. A client that has retried after a hang has a timeout. */
export function stuckAttempt({ attempts, hung, stoppedBy }: ClientRun): Attempt | undefined {
  if (stoppedBy !== 'time-limit') return undefined;
  const hangs = ({ effects }: Attempt): boolean => effects.some(({ effect }) => effect === 'stalled');
  const hasRetried = operationsOf(attempts).some((operation) => operation.slice(0, -1).some(hangs));
  return hasRetried ? undefined : hung[0];
}

/** Jobs were still queued at the time limit, so what is undone may yet be done. */
export function isLate({ stoppedBy, pending }: ClientRun): boolean {
  return stoppedBy === 'time-limit' && Boolean(pending);
}

/** It ended by itself, or was a service or under a supervisor and had until the time limit. */
export function wasNotCutShort(run: ClientRun): boolean {
  if (run.stoppedBy !== 'time-limit') return run.stoppedBy === null;
  return (run.isService || run.isSupervised) && !run.neverReady && !stuckAttempt(run) && !isLate(run);
}

/** The work that it leaves undone is the doing of its retry loop. After a restart, only the outcome can be judged. */
export function ranWithoutRestart(run: ClientRun): boolean {
  return !run.isSupervised && wasNotCutShort(run);
}

/** It was not cut short, and its command, if it has one, exited 0. */
export function endedCleanly({ stoppedBy, exitCode }: ClientRun): boolean {
  return stoppedBy === null && !exitCode;
}
