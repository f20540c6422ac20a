import type { Attempt } from '../simulator/journal/attempt.ts';
import type { ClientRun, History } from './history.ts';
import { operationsOf } from './operations.ts';

/** After this many runs of `--recover` with no progress, work that is still pending never will be done. */
export const STRANDED_AFTER = 3;

/** The attempt that kept a run waiting until its time limit. A client that has retried after a hang has a timeout. */
export function stuckAttempt({ attempts, hung, stoppedBy }: ClientRun): Attempt | undefined {
  if (stoppedBy !== 'time-limit') return undefined;
  const hangs = ({ effects }: Attempt): boolean => effects.some(({ effect }) => effect === 'stalled');
  const hasRetried = operationsOf(attempts).some((operation) => operation.slice(0, -1).some(hangs));
  return hasRetried ? undefined : hung[0];
}

/** Jobs were still queued at the time limit, and `--recover` had had its chance to move them. */
export function isStranded({ stoppedBy, pending, fruitlessRecoveries }: ClientRun): boolean {
  return stoppedBy === 'time-limit' && Boolean(pending) && fruitlessRecoveries >= STRANDED_AFTER;
}

/** Jobs were still queued at the time limit, and may yet be done. */
export function isLate(run: ClientRun): boolean {
  return run.stoppedBy === 'time-limit' && Boolean(run.pending) && !isStranded(run);
}

/** The client still has the work that it was told to put off: its queue says so, or its command has not claimed to be done. */
export function isRightlyWaiting({ stoppedBy, pending, isService }: ClientRun): boolean {
  return stoppedBy === 'waiting' && (pending === null ? !isService : pending > 0);
}

/** The run ended by itself, or the client was a service or under a supervisor and had until the time limit. */
export function wasNotCutShort(run: ClientRun, { events }: History): boolean {
  if (run.stoppedBy === 'waiting') return run.pending === 0;
  if (run.stoppedBy !== 'time-limit') return run.stoppedBy === null;
  // A command that has lived through the end of a failure may be in a long pause.
  const isInPause = events.findLast(({ kind }) => kind === 'start' || kind === 'failure-ended')?.kind !== 'start';
  return (run.isService || (run.isSupervised && !isInPause)) && !run.neverReady && !stuckAttempt(run) && !isLate(run);
}

/** A command that failed, and was not run again, has said that its work is not done. */
export function hadEveryChance(run: ClientRun, history: History): boolean {
  return wasNotCutShort(run, history) && (run.isService || run.isSupervised || !run.exitCode);
}

/** The run was not cut short, and its command, if it has one, exited 0. */
export function endedCleanly({ stoppedBy, exitCode }: ClientRun): boolean {
  return stoppedBy === null && !exitCode;
}
