import type { Rule } from '../../faults/rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { SimulationOptions } from '../../simulator/simulation.ts';
import type { Baseline } from '../run/run-options.ts';
import type { Target } from '../search/crash-targets.ts';
import type { Stage } from '../stage.ts';

/** What `check` lists, chooses and reports. */
export interface ListedTrial {
  name: string;
  /** What `--scenario` takes to run it again, where that is not its name. */
  source?: string;
  /** Set for a scenario or a script. A trial of ours leaves nothing to chance. */
  scenario?: { faults: Rule[]; seed?: number; description?: string };
  /** Why it cannot apply to this client, or null if it can. */
  skipReason?(setUp: SetUp): string | null;
}

/** One test of a client. It says itself what happens, on a stage that has a fresh simulator. */
export interface Trial extends ListedTrial, Pick<SimulationOptions, 'settings' | 'merchants' | 'nameSuffix'> {
  /** The simulator has a certificate that the client was not told to trust. */
  isUntrusted?: boolean;
  /** It spends many seconds waiting, whatever the client. */
  isLong?: boolean;
  play(stage: Stage): Promise<unknown>;
}

/** A trial for each of the client's own writes, which are reported as one. */
export interface Sweep extends ListedTrial {
  isSweep: true;
  /** The one step to try. */
  only?: Target;
}

export interface SetUp extends Pick<Baseline, 'callerPlace'> {
  baseline: readonly Attempt[];
  hasResults: boolean;
  isHttps: boolean;
}

/** For a trial that strikes whichever process made a call. */
export function whyCallerIsUnknown({ callerPlace }: SetUp): string | null {
  if (callerPlace === null) return 'this system does not tell which process made a call; Linux does';
  return callerPlace === 'outside' ? 'the calls come from a process that check did not start' : null;
}

export function whyNoRefresh({ baseline }: SetUp): string | null {
  return baseline.some(({ route }) => route === 'refresh') ? null : 'the client never refreshes';
}
