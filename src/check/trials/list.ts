import { findName } from '../../input/names.ts';
import { loadScenario } from '../../scenario/load-scenario.ts';
import { happyPath } from './happy-path.ts';
import { midRunTrial } from './mid-run.ts';
import { reimport } from './reimport.ts';
import { scenarioTrial } from './scenario.ts';
import type { Trial } from './trial.ts';

export const outage = midRunTrial('outage');
export const blackout = midRunTrial('blackout');

/** The trials that follow `happy-path`. */
export const TRIALS: Trial[] = [
  reimport,
  midRunTrial('engine-error'),
  midRunTrial('contention'),
  midRunTrial('unsettled-500'),
  midRunTrial('settled-500'),
  midRunTrial('drop-request'),
  midRunTrial('drop-response'),
  midRunTrial('cut-body'),
  midRunTrial('stall-body'),
  midRunTrial('hang'),
  midRunTrial('gateway-error'),
  midRunTrial('slow-engine'),
  midRunTrial('refusal'),
  outage,
  blackout,
];

/** The trials to run after `happy-path`: those named or, with none named, all of them. */
export function laterTrials(namesOrFiles: string[] | undefined): Trial[] {
  const trials = namesOrFiles?.map(trialFor) ?? TRIALS;
  const distinct = new Map(trials.map((trial) => [sourceOf(trial), trial]));
  return [...distinct.values()].filter((trial) => trial !== happyPath);
}

/** What `--scenario` takes to run a trial again. */
export function sourceOf({ name, scenario }: Trial): string {
  return scenario?.source ?? name;
}

function trialFor(nameOrFile: string): Trial {
  const named = [happyPath, ...TRIALS].find(({ name }) => findName(nameOrFile, [name]));
  return named ?? scenarioTrial(loadScenario(nameOrFile), nameOrFile);
}
