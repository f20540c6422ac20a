import { SECOND_MS } from '../../base/time/duration.ts';
import { after } from '../../base/time/real-time.ts';
import { descriptorOf } from '../../judge/rows/same-work.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Stage } from '../stage.ts';
import type { Trial } from './trial.ts';

/** Long enough for the slower copy to catch up, and shorter than a client's timeout is likely to be. */
const WAIT_MS = SECOND_MS;
/** Time for the answers to later rows to overtake the first. */
const OVERTAKEN_MS = 200;

/** The first create and the first refresh wait for the other copy, so that the two overlap. */
export const twoReplicas: Trial = {
  name: 'two-replicas',
  about: 'Two copies of the client run at once.',
  async play(stage) {
    const releases = [holdFirst(stage, 'create'), holdFirst(stage, 'refresh')];
    await stage.run({ replicas: 2, isSupervised: true }).finally(() => {
      for (const release of releases) release();
    });
  },
};

/** Returns the function that releases it early. */
function holdFirst(stage: Stage, route: Attempt['route']): () => void {
  const [rule] = stage.arm([parseRule(`hold:match.route=${route}`)], { mayStayUnfired: () => true });
  let first: Attempt | undefined;
  let cancelTimer: (() => void) | undefined;
  let isReleased = false;
  const release = (): void => {
    cancelTimer?.();
    if (rule && !isReleased) stage.controls.disarm(rule.id);
    isReleased = true;
  };
  stage.events.on('arrived', (attempt) => {
    if (attempt.route !== route || isReleased) return;
    if (!first) {
      [first, cancelTimer] = [attempt, after(WAIT_MS, release)];
      answerLast(stage, first);
    } else if (descriptorOf(attempt) === descriptorOf(first)) {
      cancelTimer?.();
      cancelTimer = after(OVERTAKEN_MS, release);
    }
  });
  return release;
}

/** Whichever copy asks for this row gets it late, which catches a client that expects answers in order. */
function answerLast(stage: Stage, { route, descriptor }: Attempt): void {
  const late = parseRule(`slow-response:delay=${OVERTAKEN_MS}ms,for=5s`);
  stage.arm([{ ...late, match: { route, descriptor: descriptor ?? '' } }], { mayStayUnfired: () => true });
}
