import type { Rule } from '../faults/rule.ts';
import { type CheckOptions, type CheckResult, check, type Reporter, watchTrial, worstOf } from './check.ts';
import { inOrder } from './in-order.ts';
import { type ClientProfile, profileOf, randomScript } from './random-script.ts';
import type { TrialResult } from './run-trial.ts';
import { shrink } from './shrink.ts';
import { blackout, outage } from './trials/list.ts';
import { scriptOf, scriptTrial } from './trials/scenario.ts';

export interface FuzzOptions extends CheckOptions {
  seed: number;
  runs: number;
  /** Where a failing script is to be saved. */
  out: string;
}

/** Its `results` are the two first trials, and then the shrunk failure or else the first inconclusive run. */
export interface FuzzResult extends CheckResult {
  /** How many scripts were run, not counting the shrinking. */
  runs: number;
  /** The client's most attempts at one operation. Null if the first two trials did not pass. */
  budget: number | null;
  /** The minimal script that breaks the client. */
  script: Rule[] | null;
}

export interface FuzzReporter extends Reporter {
  searching(budget: number): void;
  shrinking(failure: TrialResult): void;
}

/** Searches for a script of faults that breaks the client, and shrinks the first that does. */
export async function fuzz(options: FuzzOptions, reporter: FuzzReporter): Promise<FuzzResult> {
  const { seed, out } = options;
  const opening = await check([outage], options, reporter);
  const [baseline, inOutage] = opening.results;
  if (opening.verdict !== 'pass' || !baseline || !inOutage) return { ...opening, runs: 0, budget: null, script: null };

  // Run only to count attempts. A mistake in it must not stop the search, which would find a shorter way to show it.
  const inBlackout = await watchTrial(blackout, { seed, baseline }, options, reporter);
  const profile = profileOf(baseline.attempts, inOutage.attempts, inBlackout.attempts);
  const run = (name: string, faults: Rule[], signal = options.signal): Promise<TrialResult> =>
    watchTrial(scriptTrial(name, faults, out), { seed, baseline }, { ...options, signal }, reporter);
  reporter.searching(profile.budget);

  let runs = 0;
  let worst: TrialResult | undefined;
  const search = inOrder(scripts(options, profile), options, ([name, script], signal) => run(name, script, signal));
  for await (const result of search) {
    runs += 1;
    if (result.verdict === 'pass') continue;
    worst = result.verdict === 'fail' ? result : (worst ?? result);
    if (result.verdict === 'fail') break;
  }
  if (worst?.verdict === 'fail') {
    const { name } = worst.trial;
    reporter.shrinking(worst);
    worst = await shrink(worst, (script) => run(name, script));
  }
  const results = [...opening.results, ...(worst ? [worst] : [])];
  const script = worst?.verdict === 'fail' ? scriptOf(worst.trial) : null;
  return { verdict: worstOf(results), results, skipped: [], runs, budget: profile.budget, script };
}

function* scripts({ seed, runs }: FuzzOptions, profile: ClientProfile): Generator<[string, Rule[]]> {
  for (let run = 1; run <= runs; run += 1) yield [`run ${run}`, randomScript(seed, run, profile)];
}
