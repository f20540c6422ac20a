import { parseRule } from '../../faults/parse-rule.ts';
import { SECOND_MS } from '../../time/duration.ts';
import { armMidRun } from './mid-run.ts';
import type { Trial } from './trial.ts';

/** `Retry-After` is an hour. The client may stop or go on waiting, but must not come back while it is watched. */
export const longWait: Trial = {
  name: 'long-wait',
  play(stage) {
    armMidRun(stage, [parseRule('rate-limit:retryAfter=1h')], 'create');
    return stage.run({ watchMs: 5 * SECOND_MS });
  },
};
