import type { Rule } from '../../faults/rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { SimulationOptions } from '../../simulator/simulation.ts';
import type { Baseline, RunPlan } from '../run/run-options.ts';
import type { Target } from '../search/crash-targets.ts';
import type { Stage } from '../stage.ts';

/** What `check` lists, chooses and reports. */
export interface ListedTrial {
  name: string;
  /** What it does, for a reader who has not seen the manual. */
  about: string;
  /** It is about what the client stores, so it cannot pass unless that is shown. */
  needsResults?: boolean;
  /** What `--scenario` takes to run it again, where that is not its name. */
  source?: string;
  /** Set for a scenario or a script. A trial of ours leaves nothing to chance. */
  scenario?: { faults: Rule[]; seed?: number };
  /** Why this client gives it no occasion, or null. */
  skipReason?(setUp: SetUp): string | null;
  /** It strikes whichever process made a call, so the system must tell which that is. */
  needsCaller?: boolean;
}

/** One test of a client, on a stage that has a fresh simulator. */
export interface Trial extends ListedTrial, Pick<SimulationOptions, 'settings' | 'merchants' | 'nameSuffix'> {
  /** What strikes, written as for `--fault`. It is aimed at the middle of the run, and with `times=always` lasts until it is mended. */
  rule?: string;
  /** Default: creates and refreshes alike. */
  among?: Attempt['route'];
  plan?: RunPlan;
  /** The simulator has a certificate that the client was not told to trust. */
  isUntrusted?: boolean;
  /** It spends many seconds waiting, whatever the client. */
  isLong?: boolean;
  /** For a trial that needs more than a rule and one run. */
  play?(stage: Stage): Promise<unknown>;
}

/** A trial for each of the client's own writes, which are reported as one. */
export interface Sweep extends ListedTrial {
  isSweep: true;
  /** The one step to try. */
  only?: Target;
}

export interface SetUp extends Pick<Baseline, 'callerPlace'> {
  baseline: readonly Attempt[];
  isHttps: boolean;
}

export function whyNoRefresh({ baseline }: SetUp): string | null {
  return baseline.some(({ route }) => route === 'refresh') ? null : 'the client never refreshes';
}
