import { parseDuration } from '../base/time/duration.ts';
import type { Effect, Failure, FaultContext, FaultOptions } from './faults/fault.ts';
import type { DueRule } from './faults/fault-plan.ts';
import { faultNamed } from './faults/list.ts';
import { formatRule, type Rule } from './faults/rule.ts';
import type { Attempt, FaultEffect } from './journal/attempt.ts';
import type { LiveAttempt } from './live-attempt.ts';

/** Signals the client's process before it returns, and resolves once that has gone. Null if there is none to signal. */
export type KillClient = (
  signal: NonNullable<Effect['signal']>,
  during: Attempt,
  isAlone?: boolean,
) => Promise<unknown> | null;

/** What the faults at one point did to an attempt, besides keeping it waiting. */
export interface FaultOutcome {
  result?: Effect['result'];
  failure?: Failure;
}

/** Fires the faults due at one point, in order. Delays add up against their bound, and the first failure wins. */
export async function meetFaults(
  due: Iterable<DueRule>,
  attempt: LiveAttempt,
  context: Omit<FaultContext, 'draw'>,
  killClient?: KillClient,
): Promise<FaultOutcome> {
  const spentMs = { engineBound: 0, contentionBound: 0, settlementBound: 0 };
  let result: FaultOutcome['result'];

  for (const { armed, draw, quotaWaitMs, fire, giveBack } of due) {
    if (armed.isRemoved) continue;
    const { id, rule, point } = armed.entry;
    const effect = faultNamed(rule.fault).effect(rule, { ...context, draw, quotaWaitMs });
    // A client that is already dead or dying is not killed again.
    const mayKill = attempt.isClientWaiting;
    if (mayKill && effect?.afterMs) await attempt.pause('running', { ms: effect.afterMs });
    const gone = effect?.signal && mayKill && killClient?.(effect.signal, attempt.entry, effect.isAlone);
    if (!effect || (effect.signal && !gone)) {
      giveBack();
      continue;
    }
    const { delayMs = 0, bound, signal } = effect;
    const leftMs = bound
      ? parseDuration(context.settings[bound.setting]) - spentMs[bound.setting]
      : Number.POSITIVE_INFINITY;
    const delivery = effect.failure?.delivery;
    const record: FaultEffect = {
      fault: rule.fault,
      ruleId: id,
      struckAs: formatRule(withChanceResolved(rule, effect)),
      point,
      effect: signal ? 'killed' : nameOf(effect),
      ...(signal && { signal }),
      delayMs: delivery?.send === 'trickle' ? delivery.overMs : Math.min(delayMs, leftMs),
      // A changed result is stored, and so reaches the retry too.
      reached: attempt.isClientWaiting || Boolean(gone) || effect.result !== undefined,
    };
    // Work goes on after a disconnect, but a fault in the answer can no longer reach the client.
    const hasFired = record.reached || !(point === 'delivery' || effect.failure?.settles);
    attempt.noteFault(record, hasFired);
    if (!hasFired) {
      giveBack();
      continue;
    }
    fire();

    if (effect.hold) await attempt.pause('held', { queue: armed.parked });
    // Wait for the process to die, or a slow one would still receive the answer.
    if (gone && signal === 'SIGKILL' && delayMs > 0) await attempt.pause('running', { queue: whenDone(gone) });
    if (delayMs > 0 && (attempt.isClientWaiting || point !== 'delivery'))
      await attempt.pause('running', { ms: record.delayMs });
    if (bound && delayMs > leftMs) {
      if (attempt.isClientWaiting) record.effect = nameOf(bound);
      return { failure: bound.failure };
    }
    if (bound) spentMs[bound.setting] += delayMs;
    if (effect.failure) return { failure: effect.failure };
    result ??= effect.result;
  }
  return { result };
}

/** A rule for one attempt, that has this effect whatever the seed. */
function withChanceResolved(rule: Rule, { delayMs, bound, failure = bound?.failure }: Effect): Rule {
  const fault = rule.fault === 'ambiguous-500' ? (failure?.settles ? 'settled-500' : 'unsettled-500') : rule.fault;
  const inMs = (ms?: number): string | undefined => (ms === undefined ? ms : `${Math.ceil(ms)}ms`);
  const resolved: FaultOptions = {
    ...rule,
    delay: inMs(failure?.delivery?.send === 'trickle' ? failure.delivery.overMs : delayMs),
    settled: failure?.settles,
    ...(rule.limit && { limit: undefined, retryAfter: inMs(failure?.problem?.retryAfter?.ms) }),
  };
  const own = Object.keys(faultNamed(fault).options).map((name) => [name, resolved[name as keyof FaultOptions]]);
  return { ...Object.fromEntries(own), fault, times: 1, skip: 0, per: 'workspace' };
}

function whenDone(work: Promise<unknown>): Set<() => void> {
  const queue = new Set<() => void>();
  void work.then(() => {
    for (const resume of queue) resume();
  });
  return queue;
}

function nameOf({ failure, hold, result }: Effect): FaultEffect['effect'] {
  if (!failure) return hold ? 'held' : result ? 'altered' : 'delayed';
  const { problem, delivery } = failure;
  if (delivery?.send === 'trickle') return 'delayed';
  if (delivery?.close === 'never') return 'stalled';
  if (delivery) return delivery.send === 'nothing' ? 'failed' : 'damaged';
  return problem && problem.status < 500 ? 'refused' : 'failed';
}
