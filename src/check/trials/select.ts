import { InputError } from '../../base/input/input-error.ts';
import { findName, requireName, unknownName } from '../../base/input/names.ts';
import {
  bundledScenarioNames,
  isUsersOwn,
  loadScenario,
  toArm,
  unknownScenario,
} from '../../simulator/scenario/load-scenario.ts';
import { happyPath } from './happy-path.ts';
import { SUITE_NAMES, SUITES, type SuiteName } from './list.ts';
import { scenarioTrial } from './scenario.ts';
import type { ListedTrial, Sweep, Trial } from './trial.ts';
import { isSweep } from './trial.ts';

const NAMED = [happyPath, ...SUITE_NAMES.flatMap(trialsOf)];

/** The trials to run after `happy-path`. */
export interface Selection {
  trials: (Trial | Sweep)[];
  /** Those among them that the user asked to leave out. */
  leftOut: Set<ListedTrial>;
}

/** The suites and scenarios that are named or, with none named, every suite. */
export function selectTrials(typedSuites: string[], scenarios: string[], skips: string[]): Selection {
  const suites = suitesNamed(typedSuites);
  const inSuites = (suites.length + scenarios.length > 0 ? suites : SUITE_NAMES).flatMap(trialsOf);
  const own = scenarios.map(trialFor);
  const distinct = new Map([...inSuites, ...own].map((trial) => [sourceOf(trial), trial]));
  const trials = [...distinct.values()].filter((trial) => trial !== happyPath);
  const known = [...new Set([...NAMED, ...trials].map(({ name }) => name))];
  const skipped = skips.map((typed) => {
    const name = requireTrial('--skip', typed, known);
    if (name === happyPath.name) throw new InputError('--skip: happy-path is the baseline for every other trial.');
    return name;
  });
  const leftOut = new Set(trials.filter(({ name }) => skipped.includes(name)));
  return { trials, leftOut };
}

export function requireTrial(flag: string, typed: string, names: string[]): string {
  const name = findName(typed, names);
  if (name !== undefined) return name;
  const merged = findName(typed, ['outage-then-rerun', 'blackout-then-rerun']);
  const problem = merged
    ? `${merged} is now part of ${merged.split('-')[0]}. Name that instead.`
    : flag === '--scenario'
      ? unknownScenario(typed, names)
      : unknownName('trial', typed, names);
  throw new InputError(`${flag}: ${problem}`);
}

/** The names of our own trials and scenarios, and of these. */
export function trialNamesWith(scenarios: string[]): string[] {
  return [...new Set([...[...NAMED, ...scenarios.map(trialFor)].map(({ name }) => name), ...bundledScenarioNames()])];
}

export function trialsOf(suite: SuiteName): (Trial | Sweep)[] {
  return SUITES[suite].trials;
}

/** In their usual order. */
export function suitesNamed(typed: string[]): SuiteName[] {
  const names = typed.map((name) => requireName('suite', name, [...SUITE_NAMES, 'all']));
  return SUITE_NAMES.filter((suite) => names.includes(suite) || names.includes('all'));
}

/** What `--scenario` takes to run a trial again. */
export function sourceOf({ name, source }: ListedTrial): string {
  return source ?? name;
}

function trialFor(nameOrFile: string): Trial | Sweep {
  const [, typedSweep = '', only] = /^([\w-]+):([\w:-]+)$/.exec(nameOrFile.toLowerCase()) ?? [];
  const sweep = NAMED.find((trial) => isSweep(trial) && findName(typedSweep, [trial.name]));
  if (sweep && isSweep(sweep)) return { ...sweep, only, source: `${sweep.name}:${only}` };
  if (!isUsersOwn(nameOrFile)) {
    const name = requireTrial('--scenario', nameOrFile, trialNamesWith([]));
    const named = NAMED.find((trial) => trial.name === name);
    if (named) return named;
  }
  return scenarioTrial(toArm(loadScenario(nameOrFile)), nameOrFile);
}
