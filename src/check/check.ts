import { randomSeed } from '../chance/draw.ts';
import { findStrace, type StraceSearch } from '../client/trace/strace.ts';
import { InputError } from '../input/input-error.ts';
import type { Verdict } from '../judge/verdict.ts';
import { inOrder } from './in-order.ts';
import type { TrialResult } from './run-trial.ts';
import { type SweepPlan, sweep } from './search/sweep.ts';
import { type Ending, Session, type SessionOptions } from './session.ts';
import { happyPath } from './trials/happy-path.ts';
import { SUITE_NAMES, SUITES } from './trials/list.ts';
import { type Selection, trialsOf } from './trials/select.ts';
import type { ListedTrial, Trial } from './trials/trial.ts';

export const NEEDS_BASELINE = 'happy-path must pass first';
const INTERRUPTED = 'the check was cut short';

export interface CheckOptions extends SessionOptions {
  jobs: number;
  /** Wins over a scenario's own. */
  seed?: number;
}

export interface CheckResult extends Ending {
  verdict: Verdict;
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
  const session = new Session(options, reporter.started);
  const pace = { jobs: options.jobs, signal: session.signal };
  const play = (
    trial: Trial,
    baseline: TrialResult | null,
    signal: AbortSignal,
    listedAs?: string,
  ): Promise<TrialResult> =>
    session.play(trial, { baseline, seed: options.seed ?? trial.scenario?.seed ?? fallbackSeed }, signal, listedAs);
  const unshown: ListedTrial[] = [happyPath];
  /** Trials are shown in their order, whenever they end. */
  function keep(trial: ListedTrial, result: TrialResult): TrialResult {
    ended.set(trial, result);
    while (unshown[0] && ended.has(unshown[0]))
      reporter.judged(ended.get(unshown.shift() as ListedTrial) as TrialResult);
    return result;
  }
  const run = async (trial: Trial, baseline: TrialResult | null, signal: AbortSignal): Promise<TrialResult> =>
    keep(trial, await play(trial, baseline, signal));

  const ending = await session.runUntilStopped(async () => {
    const baseline = await run(happyPath, null, session.signal);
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
    // A sweep uses every job itself, so it comes last.
    const sweeps = due.filter((trial) => 'isSweep' in trial);
    unshown.push(...plain, ...sweeps);
    for await (const _ of inOrder(longestFirst(plain, options.jobs), pace, (trial, signal) =>
      run(trial, baseline, signal),
    ));
    for (const trial of sweeps) {
      const tools = { ...pace, ...reporter, strace: strace as string };
      const result = await sweep(trial, { ...tools, run: (step, signal) => play(step, baseline, signal, trial.name) });
      if (typeof result === 'string') reasons.set(trial, result);
      else keep(trial, result);
    }
  });
  const all = [happyPath, ...trials];
  const results = all.flatMap((trial) => ended.get(trial) ?? []);
  // Those that had ended behind one that was cut short.
  for (const result of unshown.flatMap((trial) => ended.get(trial) ?? [])) reporter.judged(result);
  const skipped = all
    .filter((trial) => !ended.has(trial))
    .map((trial) => ({ trial, reason: reasons.get(trial) ?? INTERRUPTED }));
  const untried = untriedBy(trials, options, problem);
  return { verdict: worstOf(results, ending.isComplete), ...ending, results, skipped, untried };
}

/** So that the long trials wait while the others work, if that leaves the others a job. */
function longestFirst(trials: Trial[], jobs: number): Trial[] {
  const long = trials.filter(({ isLong }) => isLong);
  return long.length < jobs ? [...new Set([...long, ...trials])] : trials;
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
