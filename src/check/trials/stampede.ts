import { sleep } from '../../base/time/real-time.ts';
import { crowdIn, MIN_CROWD } from '../../judge/questions/protocol/pauses.ts';
import { recordOf } from '../../judge/rows/record.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import { TICK_MS } from '../run/durations.ts';
import type { Stage } from '../stage.ts';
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
    const ended = new AbortController();
    stage.events.once('arrived', () => void gather(stage, ended.signal));
    // A held attempt ends only if the client times out. To hold its retries too would use them all up.
    stage.events.once('finished', () => stage.disarm());
    await stage.run().finally(() => ended.abort());
    const crowd = crowdIn(recordOf(stage.history()));
    if (crowd.length < MIN_CROWD) stage.skipReason = `the client retries fewer than ${MIN_CROWD} calls at once`;
  },
};

/** Time is counted in ticks, between which we read what has come. So a stall of ours does not pass for a quiet client. */
async function gather(stage: Stage, ended: AbortSignal): Promise<void> {
  let quietMs = 0;
  const onArrived = (): void => {
    quietMs = 0;
  };
  stage.events.on('arrived', onArrived);
  for (let heldMs = 0; heldMs < LONGEST_HOLD_MS && quietMs < GATHERED_MS; heldMs += TICK_MS) {
    quietMs += TICK_MS;
    await sleep(TICK_MS);
  }
  stage.events.off('arrived', onArrived);
  if (!ended.aborted) stage.disarm();
}
