import { DAY_MS } from '../../time/duration.ts';
import type { Trial } from './trial.ts';

/** The same import comes again three weeks later, long after its keys have expired. */
export const reimport: Trial = {
  name: 'reimport',
  async play(stage) {
    if ((await stage.run()).stoppedBy !== null) return;
    stage.advanceClock(21 * DAY_MS);
    await stage.run();
  },
};
