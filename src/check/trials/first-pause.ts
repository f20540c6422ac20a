// Times a client's pause before its first retry. A trial that waits for the client's silence must wait longer than that.
import { pairsOf } from '../../base/common/lists.ts';
import { parseDuration } from '../../base/time/duration.ts';
import { recordOf } from '../../judge/rows/record.ts';
import { endedMs, LONGEST_SAT_OUT_MS } from '../../judge/what-client-knew.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Rule } from '../../simulator/faults/rule.ts';
import { scriptOf } from './scenario.ts';
import type { Trial } from './trial.ts';

/** A trial that is not judged. It tells the longest pause that it saw, or null if a retry had not come by the time limit. */
export function firstPauseProbe(tell: (pauseMs: number | null) => void): Trial {
  return {
    name: 'timing a retry',
    about: 'A call gets a 503.',
    rule: 'engine-error',
    async play(stage) {
      const { stoppedBy } = await stage.run();
      const { works, callers } = recordOf(stage.history());
      const isUnretried = works.some(({ attempts }) => attempts.at(-1)?.effects.length);
      const pausesMs = works
        .flatMap(({ attempts }) => pairsOf(attempts))
        .filter(([failed, retry]) => failed.effects.length > 0 && callers.remembers(failed, retry))
        .map(([failed, retry]) => retry.arrivedMs - endedMs(failed));
      tell(isUnretried && stoppedBy === 'time-limit' ? null : Math.max(0, ...pausesMs));
    },
  };
}

export function tellsToWaitLong(trial: Trial): boolean {
  return rulesOf(trial).some(({ retryAfter = '0s' }) => parseDuration(retryAfter) > LONGEST_SAT_OUT_MS);
}

/** Whether its failure goes on until the client has given up, which a service shows only by its silence. */
export function hasLastingFailure(trial: Trial): boolean {
  return trial.isLasting ?? rulesOf(trial).some(({ times, fault }) => times === 'always' || fault === 'refusal');
}

function rulesOf(trial: Trial): Rule[] {
  return trial.rule ? [parseRule(trial.rule)] : scriptOf(trial);
}
