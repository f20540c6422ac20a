import { randomSeed } from '../chance/draw.ts';
import type { Verdict } from '../judge/verdict.ts';
import { inOrder } from './in-order.ts';
import { runTrial, type TrialContext, type TrialOptions, type TrialResult } from './run-trial.ts';
import { happyPath } from './trials/happy-path.ts';
import { SUITE_NAMES, SUITES } from './trials/list.ts';
import type { Selection } from './trials/select.ts';
import type { Trial } from './trials/trial.ts';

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
  skipped: { trial: Trial; reason: string }[];
  /** What this check says nothing about, and the flag that would try it. */
  untried: { what: string; how: string }[];
}

/** Told of the work as it goes. */
export interface Reporter {
  /** Returns what to call once the trial is over. */
  started(trial: Trial): () => void;
  /** In the trials' order. */
  judged(result: TrialResult): void;
}

/** Runs `happy-path` for a baseline and then, if that passes, the other trials. */
export async function check(selection: Selection, options: CheckOptions, reporter: Reporter): Promise<CheckResult> {
  const { trials, leftOut } = selection;
  const fallbackSeed = randomSeed();
  const ended = new Map<Trial, TrialResult>();
  const reasons = new Map([...leftOut].map((trial) => [trial, 'left out by --skip']));
  async function run(trial: Trial, baseline: TrialResult | null, signal: AbortSignal): Promise<TrialResult> {
    const seed = options.seed ?? trial.scenario?.seed ?? fallbackSeed;
    const result = await watchTrial(trial, { baseline, seed }, { ...options, signal }, reporter);
    ended.set(trial, result);
    return result;
  }

  const isComplete = await unlessInterrupted(options.signal, async () => {
    const baseline = await run(happyPath, null, options.signal);
    reporter.judged(baseline);
    const setUp = {
      baseline: baseline.attempts,
      hasResults: Boolean(options.results),
      isHttps: Boolean(options.https),
    };
    for (const trial of trials) {
      const reason = baseline.verdict === 'pass' ? trial.skipReason?.(setUp) : NEEDS_BASELINE;
      if (reason && !reasons.has(trial)) reasons.set(trial, reason);
    }
    const due = trials.filter((trial) => !reasons.has(trial));
    for await (const result of inOrder(due, options, (trial, signal) => run(trial, baseline, signal))) {
      reporter.judged(result);
    }
  });
  const all = [happyPath, ...trials];
  const results = all.flatMap((trial) => ended.get(trial) ?? []);
  const skipped = all
    .filter((trial) => !ended.has(trial))
    .map((trial) => ({ trial, reason: reasons.get(trial) ?? INTERRUPTED }));
  return { verdict: worstOf(results, isComplete), isComplete, results, skipped, untried: untriedBy(trials, options) };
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

function untriedBy(trials: Trial[], { results }: CheckOptions): CheckResult['untried'] {
  const suites = SUITE_NAMES.filter((suite) => !SUITES[suite].trials.every((trial) => trials.includes(trial)));
  return [
    ...suites.map((suite) => ({ what: SUITES[suite].about, how: `--suite ${suite}` })),
    ...(results ? [] : [{ what: 'what the client stored', how: '--results LINE' }]),
  ];
}
