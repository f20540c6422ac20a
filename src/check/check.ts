import { randomSeed } from '../base/chance/draw.ts';
import { shellLine } from '../base/input/shell-line.ts';
import type { Verdict } from '../judge/verdict.ts';
import { inOrder } from './in-order.ts';
import { type TrialResult, unstagedResult } from './run-trial.ts';
import { type Ending, Session, type SessionOptions } from './session.ts';
import type { Listed } from './sweep/listing.ts';
import { listWrites } from './sweep/listing.ts';
import type { SweepSize } from './sweep/sweep.ts';
import { sweep } from './sweep/sweep.ts';
import { happyPath } from './trials/happy-path.ts';
import { SUITE_NAMES, SUITES } from './trials/list.ts';
import { type Selection, trialsOf } from './trials/select.ts';
import type { ListedTrial, Sweep, Trial } from './trials/trial.ts';
import { isSweep } from './trials/trial.ts';

export const NEEDS_BASELINE = 'happy-path must pass first';
const BAILED = 'left out by --bail';
const INTERRUPTED = 'the check was cut short';
const CALLER_UNKNOWN = 'This system does not tell which process made a call. Run it on Linux, as in CI or a container.';
const CALLER_OUTSIDE =
  'The calls come from a process that check did not start, and cannot signal. Start that process as the command or the --service, with no container or proxy in between.';

export interface CheckOptions extends SessionOptions {
  /** Wins over a scenario's own. */
  seed?: number;
  /** Stops at the first trial that fails. */
  bail?: boolean;
}

export interface CheckResult extends Ending {
  verdict: Verdict;
  results: TrialResult[];
  skipped: { trial: ListedTrial; reason: string }[];
  /** The flag that accepts its inconclusive trials, such as `--skip a,b`. Null if none would. */
  skipFlag: string | null;
  /** What this check says nothing about, and the flag that would try it. */
  untried: { what: string; how: string }[];
}

/** Told of the work as it goes. */
export interface Reporter {
  /** Returns what to call once the trial is over. */
  started(trial: Trial): () => void;
  /** In the trials' order. */
  judged(result: TrialResult): void;
  sweeping(size: SweepSize): void;
  /** After each script of a search. */
  searched(done: number): void;
}

/** Runs `happy-path` for a baseline and then, if that passes, the other trials. */
export async function check(selection: Selection, options: CheckOptions, reporter: Reporter): Promise<CheckResult> {
  const { trials } = selection;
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
  /** Trials are shown in their order, whenever they end. Text in place of a result says why it is skipped. */
  function keep(trial: ListedTrial, outcome: TrialResult | string): void {
    const reason = typeof outcome === 'string' ? outcome : reasonToSkip(outcome);
    if (reason) reasons.set(trial, reason);
    else ended.set(trial, outcome as TrialResult);
    while (unshown[0] && (ended.has(unshown[0]) || reasons.has(unshown[0]))) {
      const next = ended.get(unshown.shift() as ListedTrial);
      if (next) reporter.judged(next);
    }
  }

  const ending = await session.runUntilStopped(async () => {
    const baseline = await play(happyPath, null, session.signal);
    keep(happyPath, baseline);
    const { attempts, callerPlace, verdict, doubts } = baseline;
    const setUp = { baseline: attempts, callerPlace, isHttps: Boolean(options.https) };
    for (const trial of trials) {
      const reason = verdict === 'fail' || doubts.length > 0 ? NEEDS_BASELINE : trial.skipReason?.(setUp);
      if (reason && !reasons.has(trial)) reasons.set(trial, reason);
    }
    const due = trials.filter((trial) => !reasons.has(trial));
    const [plain, sweeps] = [due.filter((trial): trial is Trial => !isSweep(trial)), due.filter(isSweep)];
    unshown.push(...plain, ...sweeps);
    const callerTrouble = callerPlace === null ? CALLER_UNKNOWN : callerPlace === 'outside' && CALLER_OUTSIDE;
    const run = async (trial: Trial, signal: AbortSignal): Promise<Trial> => {
      const trouble = trial.needsCaller && callerTrouble;
      keep(trial, trouble ? unstagedResult(trial, baseline, trouble) : await play(trial, baseline, signal));
      return trial;
    };
    const mayBail = (trial: ListedTrial): boolean => Boolean(options.bail) && ended.get(trial)?.verdict === 'fail';
    for await (const trial of inOrder(options.bail ? plain : longestFirst(plain, options.jobs), pace, run))
      if (mayBail(trial)) break;
    if (trials.some(mayBail)) return;

    let listing: Promise<Listed> | undefined;
    const listed = (): Promise<Listed> => {
      listing ??= listWrites((trial) => play(trial, baseline, session.signal));
      return listing;
    };
    const survey = { baseline, listed, isSubmitted: options.command !== undefined && options.services.length > 0 };
    const runSweep = async (trial: Sweep, signal: AbortSignal): Promise<Sweep> => {
      const run = (step: Trial, own: AbortSignal): Promise<TrialResult> => play(step, baseline, own, trial.name);
      keep(trial, await sweep(trial, { ...survey, ...reporter, jobs: options.jobs, signal, run }));
      return trial;
    };
    // Their steps share the session's slots.
    for await (const trial of inOrder(sweeps, pace, runSweep)) if (mayBail(trial)) break;
  });
  const all = [happyPath, ...trials];
  const results = all.flatMap((trial) => ended.get(trial) ?? []);
  // Show the trials that had ended, but were waiting for an earlier one that was cut short.
  for (const result of unshown.flatMap((trial) => ended.get(trial) ?? [])) reporter.judged(result);
  const skipped = all
    .filter((trial) => !ended.has(trial))
    .map((trial) => ({ trial, reason: reasons.get(trial) ?? (ending.isComplete ? BAILED : INTERRUPTED) }));
  const open = results.filter(({ verdict, trial }) => verdict === 'inconclusive' && trial !== happyPath);
  const skipFlag = open.length > 0 ? shellLine(['--skip', open.map(({ trial }) => trial.name).join()]) : null;
  const untried = untriedBy(trials, options);
  return { verdict: worstOf(results, ending.isComplete), ...ending, results, skipped, skipFlag, untried };
}

/** Long trials mostly wait, so start them first, unless they would take every slot. */
function longestFirst(trials: Trial[], jobs: number): Trial[] {
  const long = trials.filter(({ isLong }) => isLong);
  return long.length < jobs ? [...new Set([...long, ...trials])] : trials;
}

/** A trial that does not apply to this client is skipped only if it passed with no finding. */
function reasonToSkip({ verdict, findings, waived, skipReason }: TrialResult): string | null {
  return verdict === 'pass' && findings.length + waived.length === 0 ? skipReason : null;
}

export function worstOf(results: TrialResult[], isComplete: boolean): Verdict {
  const has = (wanted: Verdict): boolean => results.some(({ verdict }) => verdict === wanted);
  return has('fail') ? 'fail' : has('inconclusive') || !isComplete ? 'inconclusive' : 'pass';
}

function untriedBy(trials: ListedTrial[], { results, storesNothing }: CheckOptions): CheckResult['untried'] {
  const suites = SUITE_NAMES.filter((suite) => !trialsOf(suite).every((trial) => trials.includes(trial)));
  return [
    ...suites.map((suite) => ({ what: SUITES[suite].about, how: `--suite ${suite}` })),
    ...(results || storesNothing ? [] : [{ what: 'what the client stored', how: '--results LINE' }]),
  ];
}
