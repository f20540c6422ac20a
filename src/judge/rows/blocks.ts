import { matcherFor } from '../../faults/match.ts';
import type { Attempt, FaultEffect } from '../../journal/attempt.ts';
import type { History } from '../history.ts';
import { endedMs, gotResult, wasToldToWaitLong } from '../what-client-knew.ts';
import { type Block, exampleOf, isUndone, type Work } from './row.ts';

const FAILURES: FaultEffect['effect'][] = ['failed', 'refused', 'damaged', 'stalled'];

/** Returns the function that says why no retry could finish a work, if none could. */
export function blocksIn(works: readonly Work[], history: History): (work: Work) => Block | null {
  // Outside a trial nobody knows whether the rules were meant to stay.
  const rules = history.baseline ? history.rules : [];
  const lasting = new Set(
    rules.filter(({ times, probability = 1 }) => times === 'always' && probability === 1).map(({ id }) => id),
  );
  const endlessOf = ({ attempts }: Work): string[] =>
    attempts.slice(attempts.findLastIndex(gotResult) + 1).flatMap((attempt) => recurringFailures(attempt, lasting));
  const failing = new Set(lasting.size > 0 ? works.flatMap(endlessOf) : []);
  const wouldFail = rules.filter(({ id }) => failing.has(id)).map(({ match }) => matcherFor(match));
  const failedSinceMs = history.attempts.find(({ effects }) =>
    effects.some(({ ruleId }) => failing.has(ruleId)),
  )?.arrivedMs;
  const longWait = history.attempts.findLast(wasToldToWaitLong);

  return (work) => {
    if (work.state === 'refused') return 'refused';
    const [first, last] = [work.attempts[0], work.attempts.at(-1)];
    // A client that asks again may have timed out just before its result was written, and is then right to wait.
    if (!isUndone(work)) return last && wasToldToWaitLong(last) ? 'postponed' : null;
    if (history.isUntrusted) return 'failing';
    // Work that the client had left before the trouble began owes nothing to it.
    const wasOpenAt = (atMs = Number.POSITIVE_INFINITY): boolean => !last || endedMs(last) >= atMs;
    if (wasOpenAt(failedSinceMs) && wouldFail.some((matches) => matches(last ?? exampleOf(work)))) return 'failing';
    if (last && wasToldToWaitLong(last)) return 'postponed';
    return longWait && wasOpenAt(longWait.arrivedMs) && (first?.arrivedMs ?? 0) <= endedMs(longWait)
      ? 'postponed'
      : null;
  };
}

/** The ids of the lasting rules that failed this attempt, and would fail its retry too. */
function recurringFailures({ effects, noryoDid, clientSaw }: Attempt, lasting: Set<string>): string[] {
  // The retry of a settled attempt is replayed, and so passes neither the engine nor settlement.
  const isOnTheWay = ({ point }: FaultEffect): boolean =>
    noryoDid?.outcome !== 'settled' || point === 'arrival' || point === 'delivery';
  const recurring = effects.filter((hit) => lasting.has(hit.ruleId) && isOnTheWay(hit) && hit.effect !== 'killed');
  // A delay is a failure only for a client that will not wait so long.
  const delayMs = recurring.reduce((sum, effect) => sum + effect.delayMs, 0);
  const isTooSlow = clientSaw?.outcome === 'gave-up' && delayMs >= clientSaw.afterMs;
  const isFailure = (hit: FaultEffect): boolean => FAILURES.includes(hit.effect) || (isTooSlow && hit.delayMs > 0);
  return recurring.filter(isFailure).map(({ ruleId }) => ruleId);
}
