import type { Break } from '../../break.ts';
import type { RowRecord } from '../../rows/record.ts';
import { stuckAttempt } from '../../run-endings.ts';

/** A client has a timeout, and gives up in the end. */
export function limitBreaks({ history: { runs, hasOwnTimeLimit } }: RowRecord): Break[] {
  return runs.flatMap((run): Break[] => {
    if (run.runaway.length > 0) return [{ mistake: 'unbounded-retries', attempts: run.runaway, run }];
    const stuck = stuckAttempt(run);
    // The client's timeout may be longer than our default limit, so only the user's `--time-limit` can fail it.
    if (stuck && !hasOwnTimeLimit) return [];
    if (stuck) return [{ mistake: 'no-timeout', attempts: [stuck], wasted: [stuck], run, isTimingSensitive: true }];
    if (!run.outlastedFailure) return [];
    const attempts = run.attempts.filter(({ effects }) => effects.length > 0);
    return [{ mistake: 'still-retrying', attempts, isTimingSensitive: true }];
  });
}
