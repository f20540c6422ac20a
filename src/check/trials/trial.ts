import type { Rule } from '../../simulator/faults/rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { SimulationOptions } from '../../simulator/simulation.ts';
import type { Baseline, RunPlan } from '../run/run-options.ts';
import type { Stage } from '../stage.ts';
import type { Step } from '../worker/trace/step.ts';
import type { StepReader } from '../worker/trace/step-reader.ts';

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
  /** Why the trial does not apply to this client, or null. */
  skipReason?(setUp: SetUp): string | null;
  /** It strikes whichever process made a call, so the system must tell which that is. */
  needsCaller?: boolean;
}

/** One test of a client, on a stage that has a fresh simulator. */
export interface Trial extends ListedTrial, Pick<SimulationOptions, 'settings' | 'merchants' | 'nameSuffixes'> {
  /** What strikes, written as for `--fault`. It is aimed at the middle of the run, and with `times=always` lasts until it is mended. */
  rule?: string;
  /** Default: creates and refreshes alike. */
  among?: Attempt['route'];
  plan?: RunPlan;
  /** The simulator has a certificate that the client was not told to trust. */
  isUntrusted?: boolean;
  /** It spends many seconds waiting, whatever the client. */
  isLong?: boolean;
  /** Its failure goes on until the client has given up. Default: as its rules say. */
  isLasting?: boolean;
  /** For a trial that needs more than a rule and one run. */
  play?(stage: Stage): Promise<unknown>;
}

/** Several trials of one kind, such as one for each of the client's own writes, which are reported as one. */
export interface Sweep extends ListedTrial {
  /** The id of the one step to try. */
  only?: string;
  /** Its plan needs an extra run first, which lists the client's writes. */
  needsListing?: boolean;
  plan(survey: Survey): SweepPlan;
}

/** What is known of the client when a sweep is planned. */
export interface Survey {
  baseline: Baseline;
  /** A command gives a service its work. */
  isSubmitted: boolean;
  listing: Listing;
}

/** The client's own writes, in a run in which nothing fails. */
export interface Listing {
  steps: Step[];
  /** The size of the trace. */
  trace: Pick<StepReader, 'calls' | 'lines' | 'longestLine'>;
  /** The strace program. Null if it cannot be used, and then only relayed writes are listed. */
  strace: string | null;
  /** Why strace cannot be used, and the cure. */
  whyUntraced: string | null;
  /** Some store was connected to. */
  hasConnected: boolean;
  /** A sentence for each URL that cannot be relayed. */
  unrelayed: string[];
}

export interface SweepPlan {
  steps: SweepStep[];
  /** What the steps cannot reach, and the cure. The sweep then cannot pass. */
  doubts?: string[];
  /** Said if there is neither a step nor a doubt. */
  skipReason?: string;
}

export interface SweepStep {
  /** Names the step in `--scenario SWEEP:ID`. */
  id: string;
  /** The kind of write that it is aimed at, and how many of those there were. */
  kind?: { name: string; count: number };
  /** A step that misses its aim is played again, and may aim more widely on its last try. */
  trial(isLastTry: boolean): AimedTrial;
}

export interface AimedTrial extends Trial {
  /** `play` sets this if the write that it was aimed at did not come. */
  hasMissed?: boolean;
}

export function isSweep(trial: Trial | Sweep): trial is Sweep {
  return typeof trial.plan === 'function';
}

export interface SetUp extends Pick<Baseline, 'callerPlace'> {
  baseline: readonly Attempt[];
  isHttps: boolean;
}

export function whyNoRefresh({ baseline }: SetUp): string | null {
  return baseline.some(({ route }) => route === 'refresh') ? null : 'the client never refreshes';
}
