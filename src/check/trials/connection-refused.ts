import { parseRule } from '../../faults/parse-rule.ts';
import { SECOND_MS } from '../../time/duration.ts';
import type { Trial } from './trial.ts';

/** The port is closed from the start, as in a deploy, until the command exits or two seconds have passed. */
export const connectionRefused: Trial = {
  name: 'connection-refused',
  async play(stage) {
    await stage.prepare();
    stage.arm([parseRule('refuse-connections:for=1h')]);
    await stage.server.settled();
    const end = (): Promise<void> => {
      stage.disarm();
      return stage.server.settled();
    };
    // A client that is slow to start must still find it closed.
    const forMs = Math.max(2 * SECOND_MS, (stage.baseline?.startUpMs ?? 0) + SECOND_MS);
    await stage.run({ failure: { forMs, isUnseen: true, end } });
  },
};
