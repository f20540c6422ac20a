// How long strace holds a client at its writes, so that we can act before it makes the next.

/** A strike that lands late is still judged, but its step is tried again with the brake this many times longer. */
const GROWTH = [1, 6, 40];
/** What the brake may add to a run at first, and the least and the most for each call. */
const BRAKE_MS = { inAll: 600, least: 4, most: 40 };

export function isLastTry(tries: number): boolean {
  return tries + 1 === GROWTH.length;
}

/** For each of this many calls, and what that adds to the run. */
export function brakeTimes(calls: number, tries: number): { ms: number; costMs: number } {
  const ms = (GROWTH[tries] ?? 1) * Math.max(BRAKE_MS.least, Math.min(BRAKE_MS.most, BRAKE_MS.inAll / calls));
  // strace takes longer over each call than it is asked to.
  return { ms, costMs: 2 * calls * (ms + 1) };
}
