import type { RuleStatus } from '../faults/rule.ts';
import type { Attempt, FaultEffect } from '../journal/attempt.ts';
import { operationsOf } from './operations.ts';
import { gotResult } from './what-client-knew.ts';

const FAILURES: FaultEffect['effect'][] = ['failed', 'refused', 'damaged', 'stalled'];

/** The attempts that met a failure which every retry would meet too, so that stopping is right. */
export function endlesslyFailed(attempts: readonly Attempt[], rules: readonly RuleStatus[]): Set<Attempt> {
  const lasting = new Set(
    rules.filter(({ times, probability = 1 }) => times === 'always' && probability === 1).map(({ id }) => id),
  );
  const wouldRecur = ({ effects, noryoDid, clientSaw }: Attempt): boolean => {
    // The retry of a settled attempt is replayed, and so passes neither the engine nor settlement.
    const isOnTheWay = ({ point }: FaultEffect): boolean =>
      noryoDid?.outcome !== 'settled' || point === 'arrival' || point === 'delivery';
    const recurring = effects.filter((effect) => lasting.has(effect.ruleId) && isOnTheWay(effect));
    // A delay is a failure only for a client that will not wait so long.
    const delayMs = recurring.reduce((sum, effect) => sum + effect.delayMs, 0);
    const isTooSlow = delayMs > 0 && clientSaw?.outcome === 'gave-up' && delayMs >= clientSaw.afterMs;
    return isTooSlow || recurring.some(({ effect }) => FAILURES.includes(effect));
  };
  const sinceLastResult = operationsOf(attempts).flatMap((all) => all.slice(all.findLastIndex(gotResult) + 1));
  return new Set([...sinceLastResult.filter(wouldRecur), ...attempts.filter(({ state }) => state === 'held')]);
}
