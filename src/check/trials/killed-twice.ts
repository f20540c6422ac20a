import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { billedCreates, isRowOf } from './mid-run.ts';
import type { Trial } from './trial.ts';

export const killedTwice: Trial = {
  name: 'killed-twice',
  about: 'The client is killed during a call, and again when it comes back to the same row.',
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
    stage.unstaged.push(
      'The row that was killed was not seen again, so it was killed only once. See that it is sent with the same id or descriptor after a restart.',
    );
  },
};
