import { InputError } from '../base/input/input-error.ts';
import type { MistakeName } from '../judge/mistakes.ts';
import { runTrial, type TrialContext, type TrialOptions, type TrialResult } from './run-trial.ts';
import { firstPauseProbe, hasLastingFailure, tellsToWaitLong } from './trials/first-pause.ts';
import type { Trial } from './trials/trial.ts';

export interface SessionOptions extends TrialOptions {
  /** How many trials may run at once. */
  jobs: number;
  /** Mistakes that are waived in one trial only. */
  allowIn?: { mistake: MistakeName; trial: string }[];
}

/** How far a series of trials got. */
export interface Ending {
  /** False if it was cut short. It then has the trials that had ended, and never passes. */
  isComplete: boolean;
  /** The bad input that cut it short, such as a shell line that does not work. */
  error: InputError | null;
}

/** A series of trials. It gives each its slot, and keeps what has been done when Ctrl-C or bad input ends it. */
export class Session {
  /** Aborted by Ctrl-C, and by bad input. */
  readonly signal: AbortSignal;
  readonly #stopper = new AbortController();
  readonly #slotsTaken = new Set<number>();
  readonly #awaitingSlot: (() => void)[] = [];
  #firstPauseMs: Promise<number | null> | undefined;
  #error: InputError | null = null;

  /** @param onStart Returns what to call once the trial is over. */
  constructor(
    private readonly options: SessionOptions,
    private readonly onStart: (trial: Trial) => () => void,
  ) {
    this.signal = AbortSignal.any([options.signal, this.#stopper.signal]);
  }

  /** @param listedAs The name under which it is reported, which for a step of a sweep is the sweep's. */
  async play(
    trial: Trial,
    context: Pick<TrialContext, 'seed' | 'baseline'>,
    signal = this.signal,
    listedAs = trial.name,
  ): Promise<TrialResult> {
    const { allow = [], allowIn = [], services, recover } = this.options;
    const waived = [...allow, ...allowIn.flatMap((one) => (one.trial === listedAs ? one.mistake : []))];
    const { baseline } = context;
    const isWatched =
      baseline &&
      (tellsToWaitLong(trial) ||
        (services.length > 0 && hasLastingFailure(trial) && !(recover && trial.plan?.skipsBackoff)));
    if (isWatched) this.#firstPauseMs ??= this.#timeFirstPause(context);
    const known = isWatched ? { ...baseline, firstPauseMs: await this.#firstPauseMs } : baseline;
    return this.#playInSlot(trial, { ...context, baseline: known }, { allow: waived, signal });
  }

  /** Times the client's pause before a retry. `--recover` is left out, since it would cut the pause short. */
  async #timeFirstPause(context: Pick<TrialContext, 'seed' | 'baseline'>): Promise<number | null> {
    let firstPauseMs: number | null = null;
    const probe = firstPauseProbe((pauseMs) => {
      firstPauseMs = pauseMs;
    });
    await this.#playInSlot(probe, context, {
      recover: undefined,
      results: undefined,
      assertions: [],
      signal: this.signal,
    });
    return firstPauseMs;
  }

  async #playInSlot(
    trial: Trial,
    context: Pick<TrialContext, 'seed' | 'baseline'>,
    own: Partial<TrialOptions> & Pick<TrialOptions, 'signal'>,
  ): Promise<TrialResult> {
    while (this.#slotsTaken.size >= this.options.jobs)
      await new Promise<void>((resolve) => this.#awaitingSlot.push(resolve));
    own.signal.throwIfAborted();
    let slot = 1;
    while (this.#slotsTaken.has(slot)) slot += 1;
    this.#slotsTaken.add(slot);
    const ended = this.onStart(trial);
    const onAfterFailure = (error: InputError): void => this.#stop(error);
    try {
      return await runTrial(trial, { ...context, slot, onAfterFailure }, { ...this.options, ...own });
    } catch (error) {
      if (error instanceof InputError) this.#stop(error);
      throw error;
    } finally {
      this.#slotsTaken.delete(slot);
      ended();
      for (const wake of this.#awaitingSlot.splice(0)) wake();
    }
  }

  async runUntilStopped(work: () => Promise<void>): Promise<Ending> {
    let isComplete = true;
    try {
      await work();
    } catch (error) {
      if (!this.signal.aborted) throw error;
      isComplete = false;
    }
    return { isComplete: isComplete && !this.#error, error: this.#error };
  }

  #stop(error: InputError): void {
    this.#error ??= error;
    this.#stopper.abort();
  }
}
