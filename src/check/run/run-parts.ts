import type { ClientRun } from '../../judge/history.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import type { Controls } from '../../server/control/controls.ts';
import type { TimelineEvent } from '../../simulator/journal/timeline.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import type { LineContext } from '../lines/run-line.ts';
import type { Member } from './client-process.ts';
import type { RunOptions, RunPlan } from './run-options.ts';
import type { RunawayWatch } from './runaway-watch.ts';
import type { RunConfig } from './state.ts';

/** What a stage gives a run to work with. */
export interface RunParts extends Pick<RunOptions, 'pending' | 'recover'> {
  config: RunConfig;
  plan: RunPlan;
  members: Member[];
  simulation: Simulation;
  controls: Controls;
  runaways: RunawayWatch;
  /** Ends the client, and rejects. */
  signal: AbortSignal;
  log(event: TimelineEvent): void;
  /** The trial so far, as the judge would fold it. */
  record(): RowRecord;
  /** What a shell line is run with, given the variables of a replica. */
  lineContext(env: Member['env']): LineContext;
  /** Runs `--results`, if there is one. */
  readResults(context: LineContext): Promise<void>;
  /** The run is over, but its services are still up. */
  conclude(run: ClientRun, context: LineContext): Promise<void>;
  /** Ends the lasting failure. */
  mend(): Promise<void>;
}
