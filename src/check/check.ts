import { randomSeed } from '../chance/draw.ts';
import { findStrace, type StraceSearch } from '../client/trace/strace.ts';
import { InputError } from '../input/input-error.ts';
import type { Verdict } from '../judge/verdict.ts';
import { inOrder } from './in-order.ts';
import { runTrial, type TrialContext, type TrialOptions, type TrialResult } from './run-trial.ts';
import { type SweepPlan, sweep } from './search/sweep.ts';
import { happyPath } from './trials/happy-path.ts';
import { SUITE_NAMES, SUITES } from './trials/list.ts';
import { type Selection, trialsOf } from './trials/select.ts';
import type { ListedTrial, Trial } from './trials/trial.ts';

export const NEEDS_BASELINE = 'happy-path must pass first';
const INTERRUPTED = 'the check was interrupted';

export interface CheckOptions extends TrialOptions {
  jobs: number;
  /** Wins over a scenario's own. */
  seed?: number;
}

export interface CheckResult {
  verdict: Verdict;
  /** False if it was interrupted. It then has the trials that had ended, and never passes. */
  isComplete: boolean;
  results: TrialResult[];
  skipped: { trial: ListedTrial; reason: string }[];
  /** What this check says nothing about, and the flag that would try it. */
  untried: { what: string; how: string }[];
}

/** Told of the work as it goes. */
export interface Reporter {
  /** Returns what to call once the trial is over. */
  started(trial: Trial): () => void;
  /** In the trials' order. */
  judged(result: TrialResult): void;
  sweeping(plan: SweepPlan): void;
  /** After each step of a sweep, or script of a search. */
  searched(done: number): void;
}

/** Runs `happy-path` for a baseline and then, if that passes, the other trials. */
export async function check(selection: Selection, options: CheckOptions, reporter: Reporter): Promise<CheckResult> {
  const { path: strace, problem, trials } = await withStrace(selection);
  const fallbackSeed = randomSeed();
  const ended = new Map<ListedTrial, TrialResult>();
  const reasons = new Map([...selection.leftOut].map((trial) => [trial, 'left out by --skip']));
  const play = (trial: Trial, baseline: TrialResult | null, signal: AbortSignal): Promise<TrialResult> => {
    const seed = options.seed ?? trial.scenario?.seed ?? fallbackSeed;
    return watchTrial(trial, { baseline, seed }, { ...options, signal }, reporter);
  };
  async function run(trial: Trial, baseline: TrialResult | null, signal: AbortSignal): Promise<TrialResult> {
    const result = await play(trial, baseline, signal);
    ended.set(trial, result);
    return result;
  }

  const isComplete = await unlessInterrupted(options.signal, async () => {
    const baseline = await run(happyPath, null, options.signal);
    reporter.judged(baseline);
    const setUp = {
      baseline: baseline.attempts,
      callerPlace: baseline.callerPlace,
      hasResults: Boolean(options.results),
      isHttps: Boolean(options.https),
    };
    for (const trial of trials) {
      const reason = baseline.verdict === 'pass' ? trial.skipReason?.(setUp) : NEEDS_BASELINE;
      if (reason && !reasons.has(trial)) reasons.set(trial, reason);
    }
    const due = trials.filter((trial) => !reasons.has(trial));
    const plain = due.filter((trial) => 'play' in trial);
    for await (const result of inOrder(plain, options, (trial, signal) => run(trial, baseline, signal))) {
      reporter.judged(result);
    }
    // A sweep uses every job itself, so it comes last.
    for (const trial of due.filter((one) => 'isSweep' in one)) {
      const tools = { ...options, ...reporter, strace: strace as string };
      const result = await sweep(trial, { ...tools, run: (step, signal) => play(step, baseline, signal) });
      if (typeof result === 'string') reasons.set(trial, result);
      else {
        ended.set(trial, result);
        reporter.judged(result);
      }
    }
  });
  const all = [happyPath, ...trials];
  const results = all.flatMap((trial) => ended.get(trial) ?? []);
  const skipped = all
    .filter((trial) => !ended.has(trial))
    .map((trial) => ({ trial, reason: reasons.get(trial) ?? INTERRUPTED }));
  const untried = untriedBy(trials, options, problem);
  return { verdict: worstOf(results, isComplete), isComplete, results, skipped, untried };
}

/** Without strace, a sweep that was asked for by name is an error, and one that `all` implies is left untried. */
async function withStrace({
  trials,
  leftOut,
  implied,
}: Selection): Promise<Partial<StraceSearch> & Pick<Selection, 'trials'>> {
  const sweeps = trials.filter((trial) => 'isSweep' in trial && !leftOut.has(trial));
  if (sweeps.length === 0) return { trials };
  const found = await findStrace();
  if (found.path !== undefined) return { ...found, trials };
  if (sweeps.some((trial) => !implied?.has(trial)))
    throw new InputError(`the crash suite cannot run: ${found.problem}`);
  return { ...found, trials: trials.filter((trial) => !sweeps.includes(trial)) };
}

export function watchTrial(
  trial: Trial,
  context: TrialContext,
  options: TrialOptions,
  reporter: Reporter,
): Promise<TrialResult> {
  const ended = reporter.started(trial);
  return runTrial(trial, context, options).finally(ended);
}

/** Resolves with whether the work got to its end. */
export async function unlessInterrupted(signal: AbortSignal, work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    throw error;
  }
}

export function worstOf(results: TrialResult[], isComplete: boolean): Verdict {
  const has = (wanted: Verdict): boolean => results.some(({ verdict }) => verdict === wanted);
  return has('fail') ? 'fail' : has('inconclusive') || !isComplete ? 'inconclusive' : 'pass';
}

/** @param straceProblem Why no sweep could run, if none could. */
function untriedBy(trials: ListedTrial[], { results }: CheckOptions, straceProblem?: string): CheckResult['untried'] {
  const suites = SUITE_NAMES.filter((suite) => !trialsOf(suite).every((trial) => trials.includes(trial)));
  return [
    ...suites.map((suite) => ({ what: SUITES[suite].about, how: straceProblem ?? `--suite ${suite}` })),
    ...(results ? [] : [{ what: 'what the client stored', how: '--results LINE' }]),
  ];
}
