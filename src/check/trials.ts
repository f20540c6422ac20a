import type { Settings } from '../contract/settings.ts';
import type { Rule } from '../faults/rule.ts';
import { type LoadedScenario, loadBundledScenario, loadScenario } from '../scenario/load-scenario.ts';

export const TRIAL_NAMES = [
  'happy-path',
  'reimport',
  'engine-error',
  'contention',
  'unsettled-500',
  'settled-500',
  'drop-request',
  'drop-response',
  'cut-body',
  'stall-body',
  'hang',
  'gateway-error',
  'slow-engine',
  'refusal',
  'outage',
  'blackout',
] as const;

/** A scenario, as `check` runs it. */
export interface Trial {
  name: string;
  /** What `--scenario` takes to run it again. */
  source: string;
  faults: Rule[];
  seed?: number;
  settings?: Partial<Settings>;
  /** One of the sixteen. They strike mid-run, and leave nothing to chance. */
  isStandard: boolean;
}

export function standardTrial(name: (typeof TRIAL_NAMES)[number]): Trial {
  return trialOf(loadBundledScenario(name), name);
}

/** The trials that follow `happy-path`: those named or, with none named, the other fifteen. */
export function laterTrials(namesOrFiles: string[] | undefined): Trial[] {
  const trials = namesOrFiles?.map((source) => trialOf(loadScenario(source), source)) ?? TRIAL_NAMES.map(standardTrial);
  const distinct = new Map(trials.map((trial) => [trial.source, trial]));
  return [...distinct.values()].filter(({ name, isStandard }) => !(isStandard && name === 'happy-path'));
}

function trialOf({ name, isBundled, faults = [], seed, settings }: LoadedScenario, source: string): Trial {
  const isStandard = isBundled && TRIAL_NAMES.some((standard) => standard === name);
  return { name, source: isBundled ? name : source, faults, seed, settings, isStandard };
}
