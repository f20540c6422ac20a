import { pairsOf } from '../../../base/common/lists.ts';
import { parseDuration } from '../../../base/time/duration.ts';
import { endedMs } from '../../../judge/what-client-knew.ts';
import type { Settings } from '../../../noryo/contract/settings.ts';
import { matcherFor } from '../../../simulator/faults/match.ts';
import { parseRule } from '../../../simulator/faults/parse-rule.ts';
import { type Rule, type RuleInput, withoutDefaults } from '../../../simulator/faults/rule.ts';
import { MAX_PATTERN_LENGTH } from '../../../simulator/faults/rule-schema.ts';
import type { Attempt, FaultEffect } from '../../../simulator/journal/attempt.ts';
import { MARGIN_MS } from './saved-steps.ts';

const HOLD_AS_DELAY = { engine: 'slow-engine', settlement: 'slow-settlement', delivery: 'slow-response' } as const;

/** A rule for each fault that struck, aimed at its attempt's place. */
export function savedFaults(attempts: Attempt[], settings: Settings): RuleInput[] {
  // Concurrent rows may arrive in another order on replay, so `nth` counts within each descriptor.
  const isConcurrent = pairsOf(attempts).some(
    ([one, next]) => next.arrivedMs < endedMs(one) && next.descriptor !== one.descriptor,
  );
  return attempts.flatMap((attempt, place) => {
    const rules = attempt.effects.flatMap((effect) => struckAs(effect, attempt, attempts[place + 1], settings) ?? []);
    if (rules.length === 0) return [];
    const descriptor = attempt.descriptor?.trim() ?? '';
    const match = isConcurrent && descriptor && descriptor.length <= MAX_PATTERN_LENGTH ? { descriptor } : undefined;
    const nth = match ? attempts.slice(0, place + 1).filter(matcherFor(match)).length : place + 1;
    return rules.map((rule) => withoutDefaults({ ...rule, nth, match }));
  });
}

/** A replay has nobody to release a hold. It becomes a delay if the client gave up or called again during it. */
function struckAs(effect: FaultEffect, attempt: Attempt, next: Attempt | undefined, settings: Settings): Rule | null {
  if (effect.effect !== 'held') return parseRule(effect.struckAs);
  const wasNoticed = attempt.clientSaw?.outcome === 'gave-up' || (next && next.arrivedMs < endedMs(attempt));
  if (!wasNoticed) return null;
  const point = effect.point as keyof typeof HOLD_AS_DELAY;
  const boundMs = point === 'delivery' ? Number.POSITIVE_INFINITY : parseDuration(settings[`${point}Bound`]);
  return parseRule(
    `${HOLD_AS_DELAY[point]}:delay=${Math.min(boundMs, Math.ceil(attempt.stepMs[point]) + MARGIN_MS)}ms`,
  );
}
