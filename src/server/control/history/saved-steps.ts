import { orNull } from '../../../base/common/or-null.ts';
import { DAY_MS, HOUR_MS, SECOND_MS } from '../../../base/time/duration.ts';
import { endedMs, gotResult } from '../../../judge/what-client-knew.ts';
import { parseJsonBody } from '../../../noryo/contract/json-body.ts';
import { PROBLEM_CODES, problem } from '../../../noryo/contract/problem.ts';
import type { Attempt } from '../../../simulator/journal/attempt.ts';
import { resultIdOf } from '../../../simulator/journal/describe.ts';
import type { Expectation, Step } from '../../../simulator/scenario/step-schema.ts';

/** Added to each wait, because a replay may be a little slower. */
export const MARGIN_MS = 50;
/** The timeout for a stalled call. No answer will come, so a short one will do. */
const STALL_TIMEOUT_MS = 250;
/** These keep the file within what a scenario may hold. */
const MAX = { calls: 500, characters: 100_000 };

/** Null if there are too many calls, or if they depend on results stored before the journal began. */
export function savedSteps(all: Attempt[]): Step[] | null {
  const unfinished = all.findIndex(({ state }) => state !== 'finished');
  const attempts = unfinished < 0 ? all : all.slice(0, unfinished);
  const characters = attempts.reduce((sum, { body }) => sum + body.length, 0);
  if (attempts.length > MAX.calls || characters > MAX.characters || !standsAlone(attempts)) return null;

  const steps: Step[] = [];
  let inBackground: Attempt[] = [];
  let [nowMs, busyUntilMs, offsetMs, totalUnits] = [0, 0, 0, 0];

  /** Plays what happened before this moment: answers to calls in the background, and Noryo's work on calls that had timed out. */
  function catchUp(toMs: number): void {
    for (const call of inBackground
      .filter((one) => endedMs(one) <= toMs)
      .sort((one, other) => endedMs(one) - endedMs(other))) {
      steps.push({ await: nameOf(call), expect: expectationOf(call) });
      nowMs = endedMs(call);
    }
    inBackground = inBackground.filter((one) => endedMs(one) > toMs);
    const untilMs = toMs < busyUntilMs ? toMs : busyUntilMs + MARGIN_MS;
    if (busyUntilMs > nowMs && untilMs > nowMs) steps.push({ wait: `${Math.ceil(untilMs - nowMs)}ms` });
  }

  for (const [place, attempt] of attempts.entries()) {
    catchUp(attempt.arrivedMs);
    const advancedMs = Math.round((attempt.clockMs - Date.parse(attempt.time)) / SECOND_MS) * SECOND_MS - offsetMs;
    if (advancedMs > 0) steps.push({ advance: exactly(advancedMs) });
    offsetMs += advancedMs;
    totalUnits += attempt.units;
    if (wasKeptWaiting(attempt))
      busyUntilMs = Math.max(busyUntilMs, attempt.arrivedMs + (attempt.noryoDid?.afterMs ?? 0));
    const isOvertaken =
      wasKeptWaiting(attempt) && (attempts[place + 1]?.arrivedMs ?? Number.POSITIVE_INFINITY) < endedMs(attempt);
    nowMs = isOvertaken ? attempt.arrivedMs : endedMs(attempt);
    if (isOvertaken) inBackground.push(attempt);
    const bill = inBackground.length === 0 && busyUntilMs <= nowMs ? { totalUnits } : {};
    const expect = { ...expectationOf(attempt), ...bill };
    steps.push({ ...callOf(attempt), ...(isOvertaken ? { background: nameOf(attempt) } : { expect }) });
  }
  catchUp(Number.POSITIVE_INFINITY);
  if (steps.at(-1)?.expect?.totalUnits === undefined) steps.push({ expect: { totalUnits } });
  return steps.map(({ expect = {}, ...step }) => (Object.keys(expect).length > 0 ? { ...step, expect } : step));
}

function standsAlone(attempts: Attempt[]): boolean {
  const settled = attempts.filter(({ noryoDid }) => noryoDid?.outcome === 'settled');
  const known = new Set(settled.flatMap((one) => [resultIdOf(one), one.transactionId]));
  const keys = new Set(attempts.flatMap(({ key, noryoDid }) => (noryoDid?.response ? key : [])));
  return attempts.every((attempt) => {
    const { route, key, transactionId, noryoDid, effects } = attempt;
    if (route === 'refresh' && transactionId !== null)
      return settled.some((one) => one.route === 'create' && one.transactionId === transactionId);
    if (noryoDid?.response) return known.has(resultIdOf(attempt));
    if (noryoDid?.code === 'idempotency_key_reuse') return keys.has(key);
    const isAboutId = noryoDid?.code === 'transaction_id_conflict' || noryoDid?.code === 'result_content_expired';
    return !isAboutId || known.has(transactionId) || effects.some(({ effect }) => effect === 'refused');
  });
}

function callOf(attempt: Attempt): Step {
  const { route, key, environment, transactionId, descriptor, enrichmentId, clientSaw, effects } = attempt;
  const isStalled = effects.some(({ effect }) => effect === 'stalled');
  const delayMs = effects.reduce((sum, effect) => sum + effect.delayMs, 0);
  const timeoutMs = isStalled && delayMs === 0 ? STALL_TIMEOUT_MS : Math.ceil(clientSaw?.afterMs || 1);
  const call = {
    key,
    ...(environment === 'live' && { environment }),
    ...(timedOut(attempt) && { timeout: `${timeoutMs}ms` }),
  };
  if (route === 'create') return { create: { ...call, body: bodyOf(attempt) ?? {} } };
  // Result ids differ on each replay.
  const subject = transactionId !== null ? { transactionId } : descriptor === null ? { id: enrichmentId ?? '' } : {};
  return { refresh: { ...call, ...subject } };
}

function expectationOf(attempt: Attempt): Expectation {
  const { clientSaw: saw, route } = attempt;
  if (timedOut(attempt)) return { timeout: true };
  if (!saw || saw.outcome === 'gave-up' || (route === 'create' && !bodyOf(attempt))) return {};
  if (saw.outcome !== 'answer') return { deadConnection: true };
  const code = PROBLEM_CODES.find((known) => known === saw.code);
  // A wire may have changed the status, and is not part of a scenario.
  if (code) return { status: problem(code, '').status, code };
  if (!gotResult(attempt)) return saw.fromGateway ? { status: saw.status ?? undefined } : {};
  return {
    status: 200,
    ...(saw.replayed && { replayed: true }),
    ...(saw.deduplicated && { body: { deduplicated: true } }),
  };
}

/** Null for one that a step cannot send. */
function bodyOf({ body, noryoDid, effects }: Attempt): Record<string, unknown> | null {
  return 'value' in parseJsonBody(body) && (noryoDid?.code !== 'invalid_credential' || effects.length > 0)
    ? orNull(() => JSON.parse(body))
    : null;
}

function wasKeptWaiting({ effects, stepMs }: Attempt): boolean {
  return (
    stepMs.waiting > 0 ||
    effects.some(({ effect, delayMs }) => delayMs > 0 || effect === 'held' || effect === 'stalled')
  );
}

const timedOut = (attempt: Attempt): boolean => attempt.clientSaw?.outcome === 'gave-up' && wasKeptWaiting(attempt);
const nameOf = ({ sequence }: Attempt): string => `call ${sequence}`;

function exactly(ms: number): string {
  return ms % DAY_MS === 0 ? `${ms / DAY_MS}d` : ms % HOUR_MS === 0 ? `${ms / HOUR_MS}h` : `${ms / SECOND_MS}s`;
}
