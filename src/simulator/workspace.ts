import { KeysInProgress } from '../noryo/contract/keys-in-progress.ts';
import type { Settings } from '../noryo/contract/settings.ts';
import type { Merchants } from '../noryo/engine/merchants.ts';
import { Scheduler } from './faults/scheduler.ts';
import type { Journal } from './journal/journal.ts';
import type { LiveAttempt } from './live-attempt.ts';

export interface WorkspaceConfig {
  seed: number;
  settings: Settings;
  /** Those of the scenario armed last. They are asked before the simulator's own. */
  merchants?: Merchants;
}

/** What one workspace has in memory. It spans both environments, and a reset replaces it whole. */
export class Workspace {
  readonly scheduler = new Scheduler();
  readonly keys = new KeysInProgress();
  /** Not a Set, whose outgrown tables would keep each finished request alive until a full garbage collection. */
  readonly inFlight: LiveAttempt[] = [];

  constructor(
    readonly name: string,
    readonly config: WorkspaceConfig,
    readonly journal: Journal,
  ) {}

  cutAttempts(): void {
    for (const attempt of this.inFlight.toReversed()) attempt.cut();
  }
}
