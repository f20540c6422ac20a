import type { RuleStatus } from '../../simulator/faults/rule.ts';
import type { Attempt, FaultEffect } from '../../simulator/journal/attempt.ts';
import { gotResult, wasLockedOut, wasRefused, wasToldToWaitLong } from '../what-client-knew.ts';

/** A final 4xx, a `Retry-After` too long to sit out, or a failure that lasts: for every retry, or for some by chance. */
export type Block = 'refused' | 'postponed' | 'failing' | 'unlucky';

const FAILURES: FaultEffect['effect'][] = ['failed', 'refused', 'damaged', 'stalled'];

/** Why a client may rightly stop after this attempt. Null if a retry would get through. */
export function blockOf(attempt: Attempt, rules: readonly RuleStatus[]): Block | null {
  if (attempt.effects.length === 0 || gotResult(attempt)) return null;
  if (wasRefused(attempt)) return attempt.effects.some(({ effect }) => effect === 'refused') ? 'refused' : null;
  if (wasLockedOut(attempt)) return 'failing';
  if (wasToldToWaitLong(attempt)) return 'postponed';
  const lasting = rules.filter(({ times }) => times === 'always');
  const certain = lasting.filter(({ probability = 1 }) => probability === 1);
  return wouldFailAgain(attempt, certain) ? 'failing' : wouldFailAgain(attempt, lasting) ? 'unlucky' : null;
}

function wouldFailAgain({ effects, noryoDid, clientSaw }: Attempt, rules: RuleStatus[]): boolean {
  // The retry of a settled attempt is replayed, and so passes neither the engine nor settlement.
  const isOnTheWay = ({ point }: FaultEffect): boolean =>
    noryoDid?.outcome !== 'settled' || point === 'arrival' || point === 'delivery';
  const recurring = effects.filter(
    (hit) => rules.some(({ id }) => id === hit.ruleId) && isOnTheWay(hit) && hit.effect !== 'killed',
  );
  // A delay is a failure only for a client that will not wait so long.
  const delayMs = recurring.reduce((sum, effect) => sum + effect.delayMs, 0);
  const isTooSlow = clientSaw?.outcome === 'gave-up' && delayMs > 0 && delayMs >= clientSaw.afterMs;
  return isTooSlow || recurring.some(({ effect }) => FAILURES.includes(effect));
}
