import { parseRule } from '../../faults/parse-rule.ts';
import { armMidRun } from './mid-run.ts';
import type { Trial } from './trial.ts';

const QUICK_MS = 50;

/** An answer comes a few bytes at a time, and cut inside characters of two, three and four bytes. */
export const trickleBody: Trial = {
  name: 'trickle-body',
  nameSuffix: ' Café Zürich 東京 𠮷',
  play(stage) {
    armMidRun(stage, [parseRule('trickle-body')]);
    // A client that times out on the slow answer must still read one that is cut.
    stage.events.on('finished', ({ effects, clientSaw, route }) => {
      if (clientSaw?.outcome !== 'gave-up' || !effects.some(({ delayMs }) => delayMs > QUICK_MS)) return;
      stage.arm([parseRule(`trickle-body:delay=${QUICK_MS}ms,match.route=${route}`)], { mayStayUnfired: () => true });
    });
    return stage.run();
  },
};
