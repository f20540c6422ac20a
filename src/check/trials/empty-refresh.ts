import { parseRule } from '../../faults/parse-rule.ts';
import { type Trial, whyNoRefresh } from './trial.ts';

/** Every refresh comes back `not_found`, which must not replace the stored result. */
export const emptyRefresh: Trial = {
  name: 'empty-refresh',
  skipReason: (setUp) => whyNoRefresh(setUp) ?? (setUp.hasResults ? null : 'it needs --results'),
  play(stage) {
    stage.arm([parseRule('engine-not-found:times=always,match.route=refresh')]);
    return stage.run();
  },
};
