import type { Attempt } from '../journal/attempt.ts';
import { lastOf, operationsOf } from './operations.ts';
import type { ClientRun } from './trial-evidence.ts';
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
