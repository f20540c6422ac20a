import { formatDuration } from '../base/time/duration.ts';
import { endedMs, gotResult } from '../judge/what-client-knew.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';

/** This is done for each frame, so it looks only so far back. */
const MAX_LOOK_BACK = 2000;

/** For a retry, the pause since its last attempt failed. A retry with new identifiers is matched by its input. */
export function pauseBefore(retry: Attempt, all: Attempt[]): string {
  const place = all.lastIndexOf(retry);
  const before = all.slice(Math.max(0, place - MAX_LOOK_BACK), Math.max(0, place));
  const failed =
    before.findLast(isAlike(retry, 'key')) ??
    before.findLast(isAlike(retry, 'transactionId')) ??
    before.findLast(isAlike(retry, 'inputHash'));
  return failed?.clientSaw && !gotResult(failed) ? formatDuration(Math.max(0, retry.arrivedMs - endedMs(failed))) : '';
}

function isAlike(one: Attempt, field: 'key' | 'transactionId' | 'inputHash'): (other: Attempt) => boolean {
  return (other) =>
    other[field] === one[field] &&
    one[field] !== null &&
    other.workspace === one.workspace &&
    other.route === one.route;
}
