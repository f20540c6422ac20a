import { parseRule } from '../../faults/parse-rule.ts';
import { HOUR_MS } from '../../time/duration.ts';
import { armMidRun } from './mid-run.ts';
import type { Trial } from './trial.ts';

/** SIGKILL once a create is billed, and the client comes back only when its keys have expired. */
export const lateRestart: Trial = {
  name: 'late-restart',
  play(stage) {
    armMidRun(stage, [parseRule('kill:at=billed')], 'create');
    return stage.run({ beforeRestart: () => stage.advanceClock(25 * HOUR_MS) });
  },
};
