import { pairsOf } from '../base/common/lists.ts';
import { SECOND_MS } from '../base/time/duration.ts';
import { after, elapsedMs } from '../base/time/real-time.ts';
import { isEarnedRefusal, isUnfitAsBaseline } from '../judge/doubts.ts';
import type { Judgement } from '../judge/judge.ts';
import { operationsOf } from '../judge/operations.ts';
import { type Leniency, verdictOn } from '../judge/verdict.ts';
import { endedMs } from '../judge/what-client-knew.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { TICK_MS } from './run/durations.ts';

/** No client's timeout is shorter, so a briefer wait for the processor explains nothing. */
export const STALL_MS = 100;
/** A stall this long can outlast an ordinary timeout. */
export const LONG_STALL_MS = 750;
/** A stall that ends this soon before an attempt is read has kept it waiting. */
const NEAR_MS = 2 * TICK_MS;
/** A wait counts as seen if this much of it had no stall. The usual first backoff is shorter. */
const SEEN_WAIT_MS = 400;

interface Stall {
  fromMs: number;
  toMs: number;
}

/** Notes the signs that a trial went short of processor time, which makes a sound client time out for no fault of its own. */
export class StarvationWatch {
  readonly #startMs = elapsedMs();
  readonly #stalls: Stall[] = [];
  readonly #resetsMs: number[] = [];
  #cancel = (): void => {};

  constructor() {
    this.#tick();
  }

  /** A client resets a connection when it closes it with an answer still unread. */
  noteReset(): void {
    this.#resetsMs.push(elapsedMs());
  }

  noteStall(fromMs: number, toMs: number): void {
    this.#stalls.push({ fromMs, toMs });
  }

  stop(): void {
    this.#cancel();
  }

  /** Whether stalls of at least `minMs`, or an unread answer, may be all that failed a trial. */
  explains(judgement: Judgement, leniency: Leniency, minMs: number): boolean {
    const { history } = judgement.record;
    const { failing } = verdictOn(judgement, leniency);
    // No stall makes Noryo refuse a request.
    if (isUnfitAsBaseline(history) && history.attempts.some(isEarnedRefusal)) return false;
    if (!failing.every(({ isTimingSensitive }) => isTimingSensitive)) return false;
    const stalls = this.#stalls.filter(({ fromMs, toMs }) => toMs - fromMs >= minMs);
    const stalledMs = stalls.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0);
    const suspects = failing.length > 0 ? [...new Set(failing.flatMap(({ attempts }) => attempts))] : history.attempts;
    return stalledMs > (elapsedMs() - this.#startMs) / 2 || this.#touched(suspects, stalls);
  }

  /** Whether we were stalled through every wait that the client was told of, so that an early retry would have looked on time. */
  hidesEarlyRetries(attempts: readonly Attempt[]): boolean {
    const waits = operationsOf(attempts)
      .flatMap(pairsOf)
      .filter(([told]) => (told.clientSaw?.retryAfterMs ?? 0) >= SECOND_MS);
    const wasMissed = ([told, { arrivedMs }]: [Attempt, Attempt]): boolean => {
      const waitMs = arrivedMs - endedMs(told);
      const overlapMs = ({ fromMs, toMs }: Stall): number =>
        Math.min(toMs, arrivedMs) - Math.max(fromMs, endedMs(told));
      const stalledMs = this.#stalls.reduce((sum, stall) => sum + Math.max(0, overlapMs(stall)), 0);
      return waitMs >= LONG_STALL_MS && waitMs - stalledMs < SEEN_WAIT_MS;
    };
    return waits.length > 0 && waits.every(wasMissed);
  }

  #touched(attempts: readonly Attempt[], stalls: Stall[]): boolean {
    // An attempt that a fault keeps waiting would overlap any stall, so only its arrival counts.
    const wasKeptWaiting = ({ arrivedMs }: Attempt): boolean =>
      stalls.some(({ fromMs, toMs }) => fromMs < arrivedMs && arrivedMs < toMs + NEAR_MS);
    const wentUnread = ([answered, retry]: [Attempt, Attempt]): boolean =>
      answered.clientSaw?.outcome === 'answer' &&
      this.#resetsMs.some((atMs) => atMs > endedMs(answered) + STALL_MS && atMs < retry.arrivedMs + NEAR_MS);
    return attempts.some(wasKeptWaiting) || operationsOf(attempts).flatMap(pairsOf).some(wentUnread);
  }

  #tick(): void {
    const dueMs = elapsedMs() + TICK_MS;
    this.#cancel = after(TICK_MS, () => {
      if (elapsedMs() - dueMs >= STALL_MS) this.noteStall(dueMs - TICK_MS, elapsedMs());
      this.#tick();
    });
  }
}

/**
 * Whether all that failed a trial is a retry that ignored an answer. A sound client does that if its timeout falls just
 * as the answer comes, and that leaves no sign: its HTTP library may even read the answer, and keep the connection.
 */
export function mayRestOnUnreadAnswers(judgement: Judgement, leniency: Leniency): boolean {
  const { failing } = verdictOn(judgement, leniency);
  return failing.length > 0 && failing.every((one) => one.isTimingSensitive && 'pair' in one);
}
