import { parseRule } from '../../faults/parse-rule.ts';
import { SECOND_MS } from '../../time/duration.ts';
import { armMidRun } from './mid-run.ts';
import { type Trial, whyNoRefresh } from './trial.ts';

/** A fault hits every attempt until the client gives up, or for some seconds. Then the client gets another chance. */
export function thenRerun(name: string, fault: string, only?: 'refresh'): Trial {
  return {
    name,
    isLong: true,
    skipReason: only && whyNoRefresh,
    play(stage) {
      armMidRun(stage, [parseRule(`${fault}:times=always`)], only);
      return stage.run({ failure: { forMs: 6 * SECOND_MS, atMostMs: 20 * SECOND_MS, end: () => stage.disarm() } });
    },
  };
}
