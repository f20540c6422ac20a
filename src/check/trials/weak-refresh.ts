// Trials in which a refresh finds less than the create did, and so must not replace its result.
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import { type Trial, whyNoRefresh } from './trial.ts';

function weakRefresh(name: string, fault: string, about: string): Trial {
  return {
    name,
    about,
    skipReason: whyNoRefresh,
    play(stage) {
      stage.arm([parseRule(`${fault}:times=always,match.route=refresh`)]);
      return stage.run();
    },
  };
}

export const emptyRefresh = weakRefresh('empty-refresh', 'engine-not-found', 'Every refresh finds no merchant.');

export const partialRefresh: Trial = {
  ...weakRefresh(
    'partial-refresh',
    'engine-partial',
    'Every refresh is partial, and has another name for the merchant.',
  ),
  // A stored row shows which answer it holds only by its name.
  nameSuffixes: { partial: ' Maybe' },
};
