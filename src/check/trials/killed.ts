import { parseRule } from '../../faults/parse-rule.ts';
import { armMidRun } from './mid-run.ts';
import { type Trial, whyCallerIsUnknown } from './trial.ts';

/** A kill with these options, once among the creates and once among the refreshes. */
export function killed(name: string, options: string): Trial {
  return {
    name,
    play(stage) {
      armMidRun(stage, [parseRule(`kill:${options}`)]);
      // A client that starts from the top replays what it has done, and a kill there would put nothing at stake.
      return stage.run({ mayKill: ({ step, units }) => step === 'engine' || units > 0 });
    },
  };
}

/** Only the process that made the call is killed, as when one child of a pool runs out of memory. */
export const killedAlone: Trial = {
  ...killed('killed-alone', 'alone=true'),
  skipReason: (setUp) =>
    whyCallerIsUnknown(setUp) ?? (setUp.callerPlace === 'leader' ? 'the client calls from its main process' : null),
};
