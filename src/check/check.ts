import { randomSeed } from '../chance/draw.ts';
import type { Verdict } from '../judge/verdict.ts';
import { inOrder } from './in-order.ts';
import { runTrial, type TrialContext, type TrialOptions, type TrialResult } from './run-trial.ts';
import { happyPath } from './trials/happy-path.ts';
import type { Trial } from './trials/trial.ts';

export interface CheckOptions extends TrialOptions {
  jobs: number;
  /** Wins over a scenario's own. */
  seed?: number;
}

export interface CheckResult {
  verdict: Verdict;
  results: TrialResult[];
  /** The trials that were not run, since `happy-path` did not pass. */
  skipped: Trial[];
}

/** Told of the work as it goes. */
export interface Reporter {
  /** Returns what to call once the trial is over. */
  started(trial: Trial): () => void;
  /** In the trials' order. */
  judged(result: TrialResult): void;
}

/** Runs `happy-path` for a baseline and then, if that passes, the other trials. */
export async function check(trials: Trial[], options: CheckOptions, reporter: Reporter): Promise<CheckResult> {
  const fallbackSeed = randomSeed();
  const run = (trial: Trial, baseline: TrialResult | null, signal: AbortSignal): Promise<TrialResult> =>
    watchTrial(
      trial,
      { baseline, seed: options.seed ?? trial.scenario?.seed ?? fallbackSeed },
      { ...options, signal },
      reporter,
    );

  const baseline = await run(happyPath, null, options.signal);
  reporter.judged(baseline);
  if (baseline.verdict !== 'pass') return { verdict: baseline.verdict, results: [baseline], skipped: trials };

  const results = [baseline];
  for await (const result of inOrder(trials, options, (trial, signal) => run(trial, baseline, signal))) {
    results.push(result);
    reporter.judged(result);
  }
  return { verdict: worstOf(results), results, skipped: [] };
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

export function worstOf(results: TrialResult[]): Verdict {
  const has = (wanted: Verdict): boolean => results.some(({ verdict }) => verdict === wanted);
  return has('fail') ? 'fail' : has('inconclusive') ? 'inconclusive' : 'pass';
}
