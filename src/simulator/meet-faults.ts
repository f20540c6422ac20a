import type { Effect, Failure, FaultContext } from '../faults/fault.ts';
import type { DueRule } from '../faults/fault-plan.ts';
import { type FaultName, faultNamed } from '../faults/list.ts';
import { parseDuration } from '../time/duration.ts';

/** What the faults at one point did to an attempt, besides keeping it waiting. */
export interface FaultOutcome {
  result?: Effect['result'];
  failure?: Failure;
}

export interface FaultTarget extends Omit<FaultContext, 'draw'> {
  onFired(fault: FaultName): void;
  hold(queue: Set<() => void>): Promise<void>;
  delay(ms: number): Promise<void>;
}

/** Fires the faults due at one point, in order. Delays add up against their bound, and the first failure wins. */
export async function meetFaults(due: DueRule[], target: FaultTarget): Promise<FaultOutcome> {
  const { settings, hasTransactionId } = target;
  const spentMs = { engineBound: 0, contentionBound: 0, settlementBound: 0 };
  let result: FaultOutcome['result'];

  for (const { armed, draw } of due) {
    if (armed.isRemoved) continue;
    const { rule } = armed.entry;
    const effect = faultNamed(rule.fault).effect(rule, { settings, hasTransactionId, draw });
    const { delayMs = 0, bound } = effect;
    armed.fired += 1;
    target.onFired(rule.fault);

    if (effect.hold) await target.hold(armed.parked);
    const leftMs = bound ? parseDuration(settings[bound.setting]) - spentMs[bound.setting] : Number.POSITIVE_INFINITY;
    if (delayMs > 0) await target.delay(Math.min(delayMs, leftMs));
    if (bound && delayMs > leftMs) return { failure: bound.failure };
    if (bound) spentMs[bound.setting] += delayMs;
    if (effect.failure) return { failure: effect.failure };
    result ??= effect.result;
  }
  return { result };
}
