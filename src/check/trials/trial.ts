import type { Settings } from '../../contract/settings.ts';
import type { Rule } from '../../faults/rule.ts';
import type { Stage } from '../stage.ts';

/** One test of a client. It says itself what happens, on a stage that has a fresh simulator. */
export interface Trial {
  name: string;
  /** Set for a scenario or a script, which `--scenario` names by this. A trial of ours leaves nothing to chance. */
  scenario?: { source: string; faults: Rule[]; seed?: number };
  settings?: Partial<Settings>;
  play(stage: Stage): Promise<unknown>;
}
