import type { Attempt } from '../../journal/attempt.ts';
import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { operationsOf } from '../operations.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { endedMs, isUnconfirmed } from '../what-client-knew.ts';

/** Fewer retries than this may come together by chance. */
export const MIN_STAMPEDE = 8;
/** Threads that sleep equally long wake within this of each other. */
const TOGETHER_MS = 12;
/** An event loop takes longer to send them all, but keeps their order. Jitter would shuffle it. */
const IN_FILE_MS = 150;
const IN_ORDER_SHARE = 0.9;
const MAX_COMPARED = 200;

export const noJitter = defineMistake({
  name: 'no-jitter',
  severity: 'warning',
  summary: 'Attempts that failed together come back together.',
  isTimingSensitive: true,
  rule: contractRule('A17'),
  fix: 'Make each pause random, such as between a half and the whole of the backoff, so that a crowd of retries does not knock the server over again.',
  find({ attempts, events }: TrialEvidence): Occurrence[] {
    const wasHeld = ({ effects }: Attempt): boolean =>
      effects.some(({ effect, point }) => effect === 'held' && point === 'delivery');
    const restartMs = events.findLast(({ kind }) => kind === 'start')?.atMs ?? 0;
    // Those that were held and then failed were let go at one instant, in their order of arrival.
    const pairs = operationsOf(attempts)
      .flatMap(([failed, retry]) => (retry && wasHeld(failed) && isUnconfirmed(failed) ? [{ failed, retry }] : []))
      .filter(({ failed }) => failed.clientSaw?.outcome === 'answer' && failed.arrivedMs > restartMs)
      .slice(0, MAX_COMPARED);
    if (pairs.length < MIN_STAMPEDE) return [];
    const arrivals = pairs.map(({ retry }) => retry.arrivedMs).sort((one, other) => one - other);
    const at = (share: number): number => arrivals[Math.round(share * (arrivals.length - 1))] as number;
    const spreadMs = at(0.9) - at(0.1);
    // A client that was slow to send them the first time is no quicker now.
    const sendingMs = (pairs.at(-1)?.failed.arrivedMs ?? 0) - (pairs[0]?.failed.arrivedMs ?? 0);
    const isInFile =
      spreadMs < IN_FILE_MS + 2 * sendingMs && shareInOrder(pairs.map(({ retry }) => retry.sequence)) >= IN_ORDER_SHARE;
    if (spreadMs >= TOGETHER_MS && !isInFile) return [];
    const pauseMs = at(0.5) - Math.min(...pairs.map(({ failed }) => endedMs(failed)));
    const message = `${pairs.length} attempts failed at one instant, and came back ${formatDuration(pauseMs)} later, all within ${formatDuration(at(1) - at(0))}.`;
    return [{ attempts: pairs.flatMap(({ failed, retry }) => [failed, retry]), message }];
  },
});

/** Of all pairs of these numbers, the share in which the earlier is the lower. */
function shareInOrder(numbers: number[]): number {
  const inOrder = numbers.flatMap((number, index) => numbers.slice(index + 1).map((later) => number < later));
  return inOrder.filter(Boolean).length / inOrder.length;
}
