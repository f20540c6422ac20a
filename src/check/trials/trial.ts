import type { Rule } from '../../faults/rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { SimulationOptions } from '../../simulator/simulation.ts';
import type { Stage } from '../stage.ts';

/** One test of a client. It says itself what happens, on a stage that has a fresh simulator. */
export interface Trial extends Pick<SimulationOptions, 'settings' | 'merchants'> {
  name: string;
  /** Set for a scenario or a script, which `--scenario` names by this. A trial of ours leaves nothing to chance. */
  scenario?: { source: string; faults: Rule[]; seed?: number };
  /** The simulator has a certificate that the client was not told to trust. */
  isUntrusted?: boolean;
  /** Why it cannot apply to this client, or null if it can. */
  skipReason?(setUp: SetUp): string | null;
  play(stage: Stage): Promise<unknown>;
}

export interface SetUp {
  baseline: readonly Attempt[];
  hasResults: boolean;
  isHttps: boolean;
}
