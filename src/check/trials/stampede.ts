import { after, elapsedMs } from '../../base/time/real-time.ts';
import { crowdIn, MIN_CROWD } from '../../judge/questions/protocol/pauses.ts';
import { recordOf } from '../../judge/rows/record.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Trial } from './trial.ts';

/** With no arrival for this long, all the attempts that the client sends at once have come. */
const GATHERED_MS = 250;
/** Shorter than a client's timeout is likely to be. */
const LONGEST_HOLD_MS = 800;

export const stampede: Trial = {
  name: 'stampede',
  about: 'All the calls that the client sends together fail at one instant.',
  async play(stage) {
    stage.arm(['engine-error:times=always', 'hold:at=delivery,times=always'].map(parseRule));
    let deadlineMs = Number.POSITIVE_INFINITY;
    let cancelTimer: (() => void) | undefined;
    const gather = (): void => {
      deadlineMs = Math.min(deadlineMs, elapsedMs() + LONGEST_HOLD_MS);
      cancelTimer?.();
      cancelTimer = after(Math.min(GATHERED_MS, deadlineMs - elapsedMs()), () => {
        stage.events.off('arrived', gather);
        stage.disarm();
      });
    };
    stage.events.on('arrived', gather);
    await stage.run().finally(() => cancelTimer?.());
    const crowd = crowdIn(recordOf(stage.history()));
    if (crowd.length < MIN_CROWD) stage.skipReason = `the client retries fewer than ${MIN_CROWD} calls at once`;
  },
};
