import { DAY_MS } from '../../time/duration.ts';
import type { Trial } from './trial.ts';

/** The same import comes again three weeks later, long after its keys have expired. */
export const reimport: Trial = {
  name: 'reimport',
  async play(stage) {
    if ((await stage.run({ isFirstOfTwo: true })).stoppedBy !== null) return;
    stage.advanceClock(21 * DAY_MS);
    if ((await stage.run()).attempts.length > 0) return;
    stage.notes.push(
      'The second run made no attempt, so it did not show whether Noryo would recognise the same statement. That is fine if the client remembers what it has imported.',
    );
  },
};
