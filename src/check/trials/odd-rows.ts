// Trials in which one row fares differently from the others.
import { parseRule } from '../../faults/parse-rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { billedCreates } from './mid-run.ts';
import type { Trial } from './trial.ts';

export const oneRefused: Trial = {
  name: 'one-refused',
  about: 'One row in the middle is refused, however often it is sent.',
  rule: 'refusal',
  among: 'create',
  skipReason: ({ baseline }) => (billedCreates(baseline).length > 1 ? null : 'the client sends only one row'),
  play(stage) {
    const refuseAgain = ({ effects, transactionId, descriptor }: Attempt): void => {
      if (effects.length === 0) return;
      stage.events.off('finished', refuseAgain);
      const row = transactionId === null ? { descriptor: descriptor ?? '' } : { transactionId };
      stage.arm([{ ...parseRule('refusal:times=always'), match: { route: 'create', ...row } }], {
        mayStayUnfired: () => true,
      });
    };
    stage.events.on('finished', refuseAgain);
    return stage.run();
  },
};

export const partialResult: Trial = {
  name: 'partial-result',
  about: 'One result is partial, and another has no merchant.',
  play(stage) {
    const count = billedCreates(stage.baseline?.attempts ?? []).length;
    const skip = Math.max(0, (count >> 1) - 1);
    const faults = ['engine-partial', 'engine-not-found'].slice(0, count);
    // An attempt that one rule skips is offered to the next, and one that it takes is not.
    stage.arm(faults.map((fault) => parseRule(`${fault}:match.route=create,skip=${skip}`)));
    return stage.run();
  },
};
