import type { Attempt } from '../journal/attempt.ts';
import { lastOf, operationsOf } from './operations.ts';
import type { ClientRun, TrialInput } from './trial-evidence.ts';
import { wasToldToWaitLong } from './what-client-knew.ts';

/** The attempt that kept a run waiting until its time limit. A client that has retried after a hang has a timeout. */
export function stuckAttempt({ attempts, hung, stoppedBy }: ClientRun): Attempt | undefined {
  if (stoppedBy !== 'time-limit') return undefined;
  const hangs = ({ effects }: Attempt): boolean => effects.some(({ effect }) => effect === 'stalled');
  const hasRetried = operationsOf(attempts).some((operation) => operation.slice(0, -1).some(hangs));
  return hasRetried ? undefined : hung[0];
}

/** A run that reached its time limit only because it obeys a very long `Retry-After`. */
export function isWaitingAsTold(run: ClientRun): boolean {
  return !stuckAttempt(run) && operationsOf(run.attempts).map(lastOf).some(wasToldToWaitLong);
}

/** Exit 0 says that the work is done, unless the command only hands it to a service. */
export function claimsSuccess({ exitCode, isService }: ClientRun): boolean {
  return exitCode === 0 && !isService;
}

/** The client worked, and had all the time that it is going to get to store its results. */
export function hadItsChance({ attempts, runs }: TrialInput): boolean {
  const isFinal = (run: ClientRun): boolean =>
    run.stoppedBy === null ||
    (run.stoppedBy === 'time-limit' && (run.isService || run.isSupervised) && !stuckAttempt(run));
  return attempts.length > 0 && runs.every(isFinal);
}
