import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Trial } from './trial.ts';

/** Of two, three and four bytes. */
const WIDE_CHARACTERS = ' Café Zürich 東京 𠮷';
const QUICK_MS = 50;

export const trickleBody: Trial = {
  name: 'trickle-body',
  about: 'An answer comes a few bytes at a time, cut inside its characters.',
  rule: 'trickle-body',
  nameSuffixes: { resolved: WIDE_CHARACTERS, partial: WIDE_CHARACTERS },
  play(stage) {
    // A client that times out on the slow answer must still read one that is cut.
    stage.events.on('finished', ({ effects, clientSaw, route }) => {
      if (clientSaw?.outcome !== 'gave-up' || !effects.some(({ delayMs }) => delayMs > QUICK_MS)) return;
      stage.arm([parseRule(`trickle-body:delay=${QUICK_MS}ms,match.route=${route}`)], { mayStayUnfired: () => true });
    });
    return stage.run();
  },
};
