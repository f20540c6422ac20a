import type { Attempt } from '../../journal/attempt.ts';
import { pairsOf } from '../../judge/operations.ts';
import type { ResultsState } from '../../judge/results/compare-results.ts';
import { undoneWork } from '../../judge/work.ts';
import { SECOND_MS } from '../../time/duration.ts';
import { elapsedMs } from '../../time/real-time.ts';
import { longestBackoffMs, mayHaveRetriesLeft } from './retry-progress.ts';
import type { Run } from './run.ts';
import { growingPauseMs, POLL_MS } from './supervise.ts';

/** For the first attempt of a service that has given no sign of how long it takes to start. */
const FIRST_ATTEMPT_MS = 10 * SECOND_MS;
/** How long a service is watched under a failure that never ends. */
const WATCH_MS = 6 * SECOND_MS;
/** The least time in which a call that should not come is looked for. */
const MIN_QUIET_MS = 200;
/** How many times as long as the last a pause may be: doubled, and with jitter. */
const BACKOFF_GROWTH = 3;

export interface ServiceHooks {
  isCommandRunning(): boolean;
  /** Reads the stored results, and compares them with what Noryo gave. */
  checkResults(): Promise<ResultsState>;
}

/** Resolves once a service has done all that it is going to, or the run is over. Its exit code cannot tell us. */
export async function awaitWork(run: Run, { isCommandRunning, checkResults }: ServiceHooks): Promise<void> {
  const { options, plan, baseline, limits, replicas, controls } = run.parts;
  const usual = baseline?.attempts ?? [];
  const briefMs = Math.min(options.idleMs, Math.max(MIN_QUIET_MS, 2 * longestGapMs(usual)));
  let progress = { atMs: Number.NaN, isDone: false, isSurelyDone: false, mayStop: false };
  let reads = { count: 0, nextMs: 0 };
  const quiet = new QuietClock();

  for (; !run.isOver; await limits.sleep(POLL_MS)) {
    const quietMs = quiet.read(run.lastActivityMs);
    const troubleMs = elapsedMs() - (run.troubleSinceMs ?? Number.POSITIVE_INFINITY);
    if (troubleMs > WATCH_MS && run.mayStop()) return;
    if (quietMs < briefMs || controls.runningCount() > 0) continue;
    const isIdle = quietMs >= options.idleMs + startUpLeftMs(run);
    if (run.isFailing) {
      if (isIdle && run.troubleSinceMs !== null && !mayBeBackingOff(run, quietMs)) await run.endFailure();
      if (run.troubleSinceMs !== null) continue;
    }
    if (progress.atMs !== run.lastActivityMs) {
      progress = { atMs: run.lastActivityMs, ...progressOf(run, usual) };
      reads = { count: 0, nextMs: 0 };
    }
    if (isIdle && progress.mayStop && !plan.watchMs) return;
    const neverCalled = run.lastArrivalMs === 0 && run.hasBeenReady && !plan.failure?.isUnseen;
    if (neverCalled && !isCommandRunning() && quietMs >= options.idleMs + FIRST_ATTEMPT_MS) return;
    if (isCommandRunning() || replicas.every(({ state }) => state !== 'ready')) continue;
    if (!baseline || plan.untilIdle) {
      if (isIdle) return;
      continue;
    }
    if (!(progress.isSurelyDone || (progress.isDone && isIdle)) || elapsedMs() < reads.nextMs) continue;

    if (isIdle && run.struck.size === 0) return;
    // A kill may cost any answer that was not yet stored. It is asked for again only when its job's lease has run out.
    const results = await checkResults();
    const isFinal = results === 'sound' || (results === 'unsound' && isIdle && progress.isSurelyDone);
    if (isFinal && progress.atMs === run.lastActivityMs) return;
    reads = { count: reads.count + 1, nextMs: elapsedMs() + growingPauseMs(reads.count + 1) };
  }
}

/** Time with no activity. A stretch in which we were starved of the processor counts little, since the service was too. */
class QuietClock {
  #readMs = elapsedMs();
  #quietMs = 0;

  read(lastActivityMs: number): number {
    const nowMs = elapsedMs();
    if (lastActivityMs > this.#readMs) this.#quietMs = 0;
    this.#quietMs += Math.min(nowMs - Math.max(this.#readMs, lastActivityMs), 2 * POLL_MS);
    this.#readMs = nowMs;
    return this.#quietMs;
  }
}

function progressOf(run: Run, usual: Attempt[]): { isDone: boolean; isSurelyDone: boolean; mayStop: boolean } {
  const attempts = run.parts.limits.attempts();
  const unharmed = attempts.filter((attempt) => !run.struck.has(attempt));
  // A second copy may do the same work later, and shows that it will not only by staying idle.
  const isAlone = run.parts.replicas.length === 1;
  return {
    isDone: undoneWork(attempts, usual).length === 0,
    isSurelyDone: isAlone && undoneWork(unharmed, usual, { everyRefresh: true }).length === 0,
    mayStop: run.mayStop(),
  };
}

/** A pause that has outgrown `--idle` is no sign that the service has given up. */
function mayBeBackingOff({ parts: { limits, options } }: Run, quietMs: number): boolean {
  const attempts = limits.attempts();
  return mayHaveRetriesLeft(attempts, true) && quietMs < options.idleMs + BACKOFF_GROWTH * longestBackoffMs(attempts);
}

/** A process that has made no attempt yet may still be starting. */
function startUpLeftMs({ lastArrivalMs, lastStartMs, parts: { baseline } }: Run): number {
  return lastArrivalMs > lastStartMs ? 0 : (baseline?.startUpMs ?? FIRST_ATTEMPT_MS);
}

function longestGapMs(attempts: readonly Attempt[]): number {
  return pairsOf(attempts).reduce((most, [earlier, later]) => Math.max(most, later.arrivedMs - earlier.arrivedMs), 0);
}
