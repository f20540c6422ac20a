import type { Rule } from '../faults/rule.ts';
import { type CheckOptions, type CheckResult, check, type Onlooker, watchTrial, worstOf } from './check.ts';
import { inOrder } from './in-order.ts';
import { randomScript, type Terrain, terrainOf } from './random-script.ts';
import type { TrialResult } from './run-trial.ts';
import { shrink } from './shrink.ts';
import { standardTrial } from './trials.ts';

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

export interface FuzzOnlooker extends Onlooker {
  searching(budget: number): void;
  shrinking(failure: TrialResult): void;
}

/** Searches for a script of faults that breaks the client, and shrinks the first that does. */
export async function fuzz(options: FuzzOptions, onlooker: FuzzOnlooker): Promise<FuzzResult> {
  const { seed, out } = options;
  const opening = await check([standardTrial('outage')], options, onlooker);
  const [baseline, outage] = opening.results;
  if (opening.verdict !== 'pass' || !baseline || !outage) return { ...opening, runs: 0, budget: null, script: null };

  // Run only to count attempts. A mistake in it must not stop the search, which would find a shorter way to show it.
  const blackout = await watchTrial(standardTrial('blackout'), { seed, baseline }, options, onlooker);
  const terrain = terrainOf(baseline.attempts, outage.attempts, blackout.attempts);
  const run = (name: string, faults: Rule[], signal = options.signal): Promise<TrialResult> => {
    const trial = { name, source: out, faults, isStandard: false };
    return watchTrial(trial, { seed, baseline, mayLeaveUnfired: true }, { ...options, signal }, onlooker);
  };
  onlooker.searching(terrain.budget);

  let runs = 0;
  let worst: TrialResult | undefined;
  const search = inOrder(scripts(options, terrain), options, ([name, script], signal) => run(name, script, signal));
  for await (const result of search) {
    runs += 1;
    if (result.verdict === 'pass') continue;
    worst = result.verdict === 'fail' ? result : (worst ?? result);
    if (result.verdict === 'fail') break;
  }
  if (worst?.verdict === 'fail') {
    const { name } = worst.trial;
    onlooker.shrinking(worst);
    worst = await shrink(worst, (script) => run(name, script));
  }
  const results = [...opening.results, ...(worst ? [worst] : [])];
  const script = worst?.verdict === 'fail' ? worst.trial.faults : null;
  return { verdict: worstOf(results), results, skipped: [], runs, budget: terrain.budget, script };
}

function* scripts({ seed, runs }: FuzzOptions, terrain: Terrain): Generator<[string, Rule[]]> {
  for (let run = 1; run <= runs; run += 1) yield [`run ${run}`, randomScript(seed, run, terrain)];
}
