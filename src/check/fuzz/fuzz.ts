import { InputError } from '../../base/input/input-error.ts';
import { formatDuration, HOUR_MS, SECOND_MS } from '../../base/time/duration.ts';
import type { Rule } from '../../simulator/faults/rule.ts';
import { type CheckOptions, type CheckResult, check, type Reporter, worstOf } from '../check.ts';
import { inOrder } from '../in-order.ts';
import type { TrialResult } from '../run-trial.ts';
import { Session } from '../session.ts';
import { blackout, outage } from '../trials/basic.ts';
import type { SuiteName } from '../trials/list.ts';
import { scriptOf, scriptTrial } from '../trials/scenario.ts';
import { type ExhaustiveSearch, exhaustiveSearch, type SearchSpace } from './exhaustive.ts';
import { movesOf } from './moves.ts';
import { profileOf } from './profile.ts';
import { randomScripts } from './random-scripts.ts';
import { shrink } from './shrink.ts';

const DEFAULT_RUNS = 50;
/** Past either of these an exhaustive search is of no use, unless `--runs` asks for it. */
const MAX_SEQUENCES = 2000;
const MAX_ESTIMATE_MS = HOUR_MS;

export interface FuzzOptions extends CheckOptions {
  seed: number;
  /** The most scripts to try. */
  runs?: number;
  /** Set for an exhaustive search: the most faults in a sequence. */
  depth?: number;
  /** Whose faults to add. */
  suites: SuiteName[];
  /** Where a failing script is to be saved. */
  out: string;
}

/** Its `results` are the two first trials, and then the worst: the shrunk failure, a failed `blackout`, or the first run that was inconclusive or had a mistake waived. */
export interface FuzzResult extends CheckResult {
  /** How many scripts were run, not counting the shrinking. */
  runs: number;
  /** The client's most attempts at one operation. Null if the first two trials did not pass. */
  budget: number | null;
  /** The names of the faults that it drew on. */
  faults: string[];
  /** Each script that was run, not counting the shrinking. */
  tried: (Pick<TrialResult, 'trial' | 'verdict' | 'durationMs'> & { hasWaived: boolean })[];
  /** The minimal script that breaks the client. */
  script: Rule[] | null;
  /** What an exhaustive search covered. `clearedDepth` is the length up to which every sequence passed. */
  explored: (SearchSpace & { tried: number; inconclusive: number; clearedDepth: number }) | null;
}

export interface SearchPlan {
  budget: number;
  /** How many scripts are to be run, at most. */
  count: number;
  space: SearchSpace | null;
  estimateMs: number | null;
}

export interface FuzzReporter extends Reporter {
  searching(plan: SearchPlan): void;
  shrinking(failure: TrialResult): void;
}

/** Searches for a script of faults that breaks the client, and shrinks the first that does. */
export async function fuzz(options: FuzzOptions, reporter: FuzzReporter): Promise<FuzzResult> {
  const { seed, out, depth } = options;
  const opening = {
    ...(await check({ trials: [outage], leftOut: new Set() }, options, reporter)),
    untried: untriedBy(options),
    skipFlag: null,
  };
  const outcome: FuzzResult = {
    ...opening,
    runs: 0,
    budget: null,
    faults: [],
    tried: [],
    script: null,
    explored: null,
  };
  const [baseline, inOutage] = opening.results;
  if (opening.verdict !== 'pass' || !baseline || !inOutage) return outcome;
  const session = new Session(options, reporter.started);
  const pace = { jobs: options.jobs, signal: session.signal };
  const run = (name: string, faults: Rule[], signal?: AbortSignal): Promise<TrialResult> =>
    session.play(scriptTrial(name, faults, out), { seed, baseline }, signal);
  let worst: TrialResult | undefined;
  let firstWaived: TrialResult | undefined;
  let inBlackout: TrialResult | undefined;

  const ending = await session.runUntilStopped(async () => {
    // Run to count attempts. A mistake in it does not stop the search, which may find a shorter way to show it.
    inBlackout = await session.play(blackout, { seed, baseline });
    const profile = profileOf(baseline.attempts, inOutage.attempts, inBlackout.attempts, options.reruns);
    const moves = movesOf(options.suites, baseline.callerPlace === 'descendant');
    const search = depth === undefined ? null : exhaustiveSearch(moves, profile, depth);
    const estimateMs = search && checkedEstimateMs(search, baseline, options);
    const count = search?.space.sequences ?? options.runs ?? DEFAULT_RUNS;
    const explored = search && { ...search.space, tried: 0, inconclusive: 0, clearedDepth: 0 };
    Object.assign(outcome, {
      budget: profile.budget,
      explored,
      faults: [...new Set(moves.map(({ rule }) => rule.fault))],
    });
    reporter.searching({ budget: profile.budget, count, space: search?.space ?? null, estimateMs });

    const scripts = numbered(search?.scripts() ?? randomScripts(seed, moves, profile), count);
    for await (const result of inOrder(scripts, pace, ([name, script], signal) => run(name, script, signal))) {
      reporter.searched(++outcome.runs);
      const { trial, verdict, durationMs } = result;
      const hasWaived = result.waived.length > baseline.waived.length;
      outcome.tried.push({ trial, verdict, durationMs, hasWaived });
      if (hasWaived) firstWaived ??= result;
      if (explored) {
        explored.tried += 1;
        explored.inconclusive += Number(result.verdict === 'inconclusive');
        if (!worst) explored.clearedDepth = scriptOf(result.trial).length - 1;
      }
      if (result.verdict === 'fail' || (result.verdict === 'inconclusive' && !worst)) worst = result;
      if (result.verdict === 'fail') break;
    }
    if (explored && !worst) explored.clearedDepth = explored.depth;
    if (worst?.verdict !== 'fail') return;
    const { name } = worst.trial;
    reporter.shrinking(worst);
    worst = await shrink(worst, profile, (script) => run(name, script));
  });
  const script = worst?.verdict === 'fail' ? scriptOf(worst.trial) : null;
  const shown = !script && inBlackout?.verdict === 'fail' ? inBlackout : (worst ?? firstWaived);
  const results = [...opening.results, ...(shown ? [shown] : [])];
  return { ...outcome, verdict: worstOf(results, ending.isComplete), ...ending, results, script };
}

function untriedBy({ suites, depth, results, storesNothing }: FuzzOptions): FuzzResult['untried'] {
  const more = { recovery: 'kills among the faults', network: 'quotas, gateways and slow answers' };
  return [
    ...Object.entries(more).flatMap(([suite, what]) =>
      suites.includes(suite as SuiteName) ? [] : { what, how: `--suite ${suite}` },
    ),
    depth === undefined
      ? { what: 'every sequence', how: '--exhaustive' }
      : { what: 'longer sequences', how: `--depth ${depth + 1}` },
    ...(results || storesNothing ? [] : [{ what: 'what the client stored', how: '--results LINE' }]),
    { what: "a second replica, and a crash at each of the client's own writes", how: 'check' },
  ];
}

/** Throws if the search is too large to be of use. */
function checkedEstimateMs({ space, waitS }: ExhaustiveSearch, baseline: TrialResult, options: FuzzOptions): number {
  const { sequences, depth } = space;
  const estimateMs = (sequences * baseline.durationMs + waitS * SECOND_MS) / options.jobs;
  const isTooLarge = options.runs
    ? sequences > options.runs
    : sequences > MAX_SEQUENCES || estimateMs > MAX_ESTIMATE_MS;
  if (!isTooLarge) return estimateMs;
  const ways = [
    ...(depth > 1 ? ['lower --depth'] : []),
    ...(options.suites.some((suite) => suite !== 'basic') ? ['name fewer suites'] : []),
    'give the client fewer rows',
  ];
  throw new InputError(
    `the search is too large: ${sequences} sequences, which would take ${formatDuration(estimateMs)} or more. To narrow it, ${ways.join(', or ')}. To run it all the same, give --runs ${sequences}, and more --jobs.`,
  );
}

function* numbered(scripts: Iterable<Rule[]>, most: number): Generator<[string, Rule[]]> {
  let count = 0;
  for (const script of scripts) {
    yield [`run ${++count}`, script];
    if (count === most) return;
  }
}
