import { once } from 'node:events';
import type { Signal } from '../../client/program.ts';
import type { Controls } from '../../control/controls.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { TimelineEvent } from '../../journal/timeline.ts';
import { endlesslyFailed } from '../../judge/endless-failure.ts';
import { pairsOf } from '../../judge/operations.ts';
import { wasToldToWaitLong } from '../../judge/what-client-knew.ts';
import { SECOND_MS } from '../../time/duration.ts';
import { after, elapsedMs } from '../../time/real-time.ts';
import type { Limits } from './limits.ts';
import { DEPLOY_GRACE_MS, type Replica } from './replica.ts';
import { mayHaveRetriesLeft } from './retry-progress.ts';
import type { Baseline, LastingFailure, RunOptions, RunPlan } from './run-options.ts';
import { RunawayWatch } from './runaway-watch.ts';

/** For attempts that outlive the client. The default bounds end one well before. */
const RUNNING_WAIT_MS = 30 * SECOND_MS;
const PARKED_WAIT_MS = 2 * SECOND_MS;
/** Each kill grants the time limit anew, so a rule with no end would never let the run end. */
const MAX_KILLS = 25;
/** A service that never pauses this long does not back off. */
const BACKOFF_MS = 100;
const FAILURE_POLL_MS = 100;

export interface RunParts {
  options: RunOptions;
  plan: RunPlan;
  baseline: Baseline | null;
  controls: Controls;
  limits: Limits;
  replicas: [Replica, ...Replica[]];
  log(event: Omit<TimelineEvent, 'atMs'>): void;
}

/** One go at the client's work, however many processes it takes, and the trouble that it has met so far. */
export class Run {
  /** From a kill or the end of a failure on, whatever fails is started again. */
  isSupervised: boolean;
  /** The attempts during which the client was killed. It may have lost even an answer that was written. */
  readonly struck = new Set<Attempt>();
  /** When an attempt last arrived or finished, or a process last started or got ready. */
  lastActivityMs = elapsedMs();
  lastArrivalMs = 0;
  lastStartMs = 0;
  hasBeenReady = false;
  /** What `--ready` printed when it was last asked. */
  lastReadyOutput: string[] = [];
  /** When a fault first hit an attempt. */
  troubleSinceMs: number | null = null;
  #runaways: RunawayWatch;
  #failureEnded: Promise<void> | null = null;
  #cancelFailureTimer: (() => void) | undefined;
  /** How long the failure has been kept up beyond its usual time. */
  #overtimeMs = 0;

  constructor(readonly parts: RunParts) {
    this.isSupervised = parts.plan.isSupervised ?? false;
    this.#runaways = this.#newWatch();
    parts.limits.signal.addEventListener('abort', () => this.#cancelFailureTimer?.());
    if (parts.plan.failure?.isUnseen) this.beginTrouble();
  }

  get isOver(): boolean {
    return this.parts.limits.ending !== null;
  }

  get isFailing(): boolean {
    return this.parts.plan.failure !== undefined && this.#failureEnded === null;
  }

  /** No retry would help, so there is no more to wait for. */
  mayStop(): boolean {
    const { plan, controls, limits } = this.parts;
    const attempts = limits.attempts().filter(({ state }) => state !== 'held');
    return !plan.failure && (attempts.some(wasToldToWaitLong) || endlesslyFailed(attempts, controls.rules()).size > 0);
  }

  /** A new process counts its attempts from nothing. */
  noteStart(): void {
    this.lastActivityMs = this.lastStartMs = elapsedMs();
    this.#runaways = this.#newWatch();
  }

  noteArrival(attempt: Attempt): void {
    this.lastActivityMs = this.lastArrivalMs = elapsedMs();
    if (attempt.effects.length > 0) this.beginTrouble();
    this.#releaseStruck(attempt);
    const runaway = this.#runaways.note(attempt);
    if (!runaway) return;
    if (this.isFailing) void this.endFailure();
    else if (this.parts.options.service && backsOff(runaway)) this.#runaways = this.#newWatch();
    else this.parts.limits.end('max-attempts', [...runaway]);
  }

  noteFinished(attempt: Attempt): void {
    this.lastActivityMs = elapsedMs();
    if (attempt.effects.length > 0) this.beginTrouble();
  }

  kill(signal: Signal, during: Attempt): boolean {
    const { plan, replicas } = this.parts;
    if (this.isOver || this.struck.size >= MAX_KILLS || plan.mayKill?.(during) === false) return false;
    if (!replicas[0].kill(signal)) return false;
    this.struck.add(during);
    this.#recover(signal === 'SIGTERM' ? DEPLOY_GRACE_MS : 0);
    return true;
  }

  /** Resolves once the plan's failure, if it has one, has ended. */
  endFailure(): Promise<void> {
    const { plan, log } = this.parts;
    this.#cancelFailureTimer?.();
    if (plan.failure && !this.#failureEnded && !this.isOver) {
      this.#failureEnded = Promise.resolve(plan.failure.end());
      // Whoever ends the run awaits it, and hears of an error then.
      this.#failureEnded.catch(() => this.parts.limits.end(null));
      log({ kind: 'failure-ended', text: 'the failure ended' });
      this.noteStart();
      // The longer the failure, the longer the pause that a client which backs off is now in.
      this.#recover(2 * this.#overtimeMs);
    }
    return this.#failureEnded ?? Promise.resolve();
  }

  /** An attempt that was in the engine at the kill stays there until its retry has come, or the run is over. */
  #releaseStruck(retry?: Attempt): void {
    for (const { state, route, descriptor, effects, arrivedMs } of this.struck) {
      // What comes before the restart is an equal row that was already on its way.
      const isRestarted = this.lastStartMs > arrivedMs;
      const isDue = !retry || (isRestarted && retry.route === route && retry.descriptor === descriptor);
      const rule = effects.find(({ effect }) => effect === 'killed');
      if (state === 'held' && isDue && rule) this.parts.controls.release(rule.ruleId);
    }
  }

  /** Resolves once the attempts that have outlived the client have finished too. */
  async settle(): Promise<void> {
    this.#releaseStruck();
    const { controls, options } = this.parts;
    const waiting = new AbortController();
    const quiet = controls.waitForQuiet(RUNNING_WAIT_MS, PARKED_WAIT_MS);
    await Promise.race([quiet, once(options.signal, 'abort', { signal: waiting.signal })]).finally(() =>
      waiting.abort(),
    );
  }

  #recover(pauseMs = 0): void {
    this.isSupervised = true;
    this.parts.limits.restartClock(pauseMs);
  }

  /** Only the first call counts. */
  beginTrouble(): void {
    if (this.troubleSinceMs !== null || this.isOver) return;
    this.troubleSinceMs = elapsedMs();
    const { failure, watchMs } = this.parts.plan;
    if (watchMs !== undefined) this.parts.limits.endAfter(watchMs);
    if (!failure) return;
    this.parts.limits.restartClock(failure.atMostMs ?? failure.forMs);
    this.#cancelFailureTimer = after(failure.forMs, () => this.#endOrProlong(failure, elapsedMs()));
  }

  #endOrProlong(failure: LastingFailure, dueMs: number): void {
    const { limits, options } = this.parts;
    const { forMs, atMostMs = forMs } = failure;
    this.#overtimeMs = elapsedMs() - dueMs;
    if (forMs + this.#overtimeMs < atMostMs && mayHaveRetriesLeft(limits.attempts(), Boolean(options.service))) {
      this.#cancelFailureTimer = after(FAILURE_POLL_MS, () => this.#endOrProlong(failure, dueMs));
    } else void this.endFailure();
  }

  #newWatch(): RunawayWatch {
    const { options, baseline, replicas } = this.parts;
    return new RunawayWatch(options.maxAttempts * replicas.length, baseline?.attempts ?? []);
  }
}

function backsOff(attempts: readonly Attempt[]): boolean {
  return pairsOf(attempts).some(([earlier, later]) => later.arrivedMs - earlier.arrivedMs >= BACKOFF_MS);
}
