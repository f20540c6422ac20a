// What the controls return to users. These stand apart so that the published types do not reach the store's.
import type { Settings } from '../../noryo/contract/settings.ts';
import type { RuleInput } from '../../simulator/faults/rule.ts';
import type { Attempt, Stray } from '../../simulator/journal/attempt.ts';

export interface JournalView {
  /** In order of arrival. */
  attempts: Attempt[];
  /** How many of the oldest attempts the journal no longer has, whether or not they would have matched. */
  dropped: number;
  /** The latest requests that never became a create or a refresh, such as those to a wrong path. */
  strays: Stray[];
}

export interface Clock {
  /** In ISO 8601. */
  now: string;
  /** How far it has been advanced. */
  offsetMs: number;
}

/** What has happened, as a scenario. */
export interface SavedScenario {
  description: string;
  seed: number;
  /** Those that differ from the defaults. */
  settings?: Partial<Settings>;
  /** Those that struck, each aimed at its attempt, with nothing left to chance. */
  faults: RuleInput[];
  /** The calls and clock moves, with the answers as expectations. */
  steps?: object[];
}
