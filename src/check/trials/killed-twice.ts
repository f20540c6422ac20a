import { parseRule } from '../../faults/parse-rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { billedCreates, isRowOf } from './mid-run.ts';
import type { Trial } from './trial.ts';

/** A row's create is killed once it is billed, and killed again after the restart. */
export const killedTwice: Trial = {
  name: 'killed-twice',
  async play(stage) {
    const baseline = stage.baseline?.attempts ?? [];
    const skip = billedCreates(baseline).length >> 1;
    const [rule] = stage.arm([parseRule(`kill:times=always,match.route=create,skip=${skip}`)]);
    const kills = (): number => stage.controls.rules().find(({ id }) => id === rule?.id)?.fired ?? 0;
    let first: Attempt;
    await stage.run({
      mayKill(attempt) {
        if (kills() > 0) return kills() === 1 && isRowOf(first, attempt, baseline);
        first = attempt;
        return attempt.units > 0;
      },
    });
    if (kills() !== 1) return;
    stage.unjudged.push({
      question: 'finished',
      sentence: 'The row that was killed was not sent again, so it was killed only once.',
    });
  },
};
