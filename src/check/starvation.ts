import type { Attempt } from '../journal/attempt.ts';
import type { Finding } from '../judge/finding.ts';
import { MISTAKES } from '../judge/list.ts';
import { operationsOf, pairsOf } from '../judge/operations.ts';
import { endedMs } from '../judge/what-client-knew.ts';
import { after, elapsedMs } from '../time/real-time.ts';

const TICK_MS = 25;
/** No client's timeout is shorter, so a briefer wait for the processor explains nothing. */
export const STALL_MS = 100;
/** One this long can outlast an ordinary timeout. */
export const LONG_STALL_MS = 750;
/** A stall that ends this soon before an attempt is read has kept it waiting. */
const NEAR_MS = 2 * TICK_MS;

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

  stop(): void {
    this.#cancel();
  }

  /** Whether stalls of at least `minMs`, or an unread answer, may explain all of these findings. With none, any attempt counts. */
  explains(findings: readonly Finding[], attempts: readonly Attempt[], minMs: number): boolean {
    const stalls = this.#stalls.filter(({ fromMs, toMs }) => toMs - fromMs >= minMs);
    const stalledMs = stalls.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0);
    const wasMostlyStalled = stalledMs > (elapsedMs() - this.#startMs) / 2;
    if (findings.length === 0) return wasMostlyStalled || this.#touched(attempts, stalls);
    const byId = new Map(attempts.map((attempt) => [attempt.requestId, attempt]));
    return findings.every(({ mistake, requestIds }) => {
      if (!MISTAKES.some(({ name, isTimingSensitive }) => name === mistake && isTimingSensitive)) return false;
      return (
        wasMostlyStalled ||
        this.#touched(
          requestIds.flatMap((id) => byId.get(id) ?? []),
          stalls,
        )
      );
    });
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
      if (elapsedMs() - dueMs >= STALL_MS) this.#stalls.push({ fromMs: dueMs - TICK_MS, toMs: elapsedMs() });
      this.#tick();
    });
  }
}
