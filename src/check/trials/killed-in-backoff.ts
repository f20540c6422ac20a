import { pairsOf } from '../../base/common/lists.ts';
import { after } from '../../base/time/real-time.ts';
import { recordOf } from '../../judge/rows/record.ts';
import { inputOf } from '../../judge/rows/same-work.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Trial } from './trial.ts';

/** Time for the client to read the 500, and less than it is likely to pause. */
const READING_MS = 25;

export const killedInBackoff: Trial = {
  name: 'killed-in-backoff',
  about: 'A call is billed and gets a 500. The client is killed before it retries, and is started again.',
  rule: 'settled-500',
  async play(stage) {
    const awaitingKill = new Map<string | null, (during: Attempt) => void>();
    const kills: (Promise<boolean> | null)[] = [];
    stage.events.on('finished', (failed: Attempt) => {
      if (failed.effects.length === 0) return;
      const kill = (during: Attempt): void => {
        cancelTimer();
        awaitingKill.delete(inputOf(failed));
        kills.push(stage.kill('SIGKILL', during));
      };
      const cancelTimer = after(READING_MS, () => kill(failed));
      awaitingKill.set(inputOf(failed), kill);
    });
    // A client that does not pause is killed as its retry arrives, before that is answered.
    stage.events.on('arrived', (retry: Attempt) => awaitingKill.get(inputOf(retry))?.(retry));
    await stage.run({ isSupervised: true });
    if ((await Promise.all(kills)).includes(true)) return;
    const { works, callers } = recordOf(stage.history());
    const isRetry = ([failed, next]: [Attempt, Attempt]): boolean =>
      failed.effects.length > 0 && callers.remembers(failed, next);
    if (works.some(({ attempts }) => pairsOf(attempts).some(isRetry))) {
      stage.unstaged.push('The client had retried before the kill could reach it. Lower --jobs.');
    } else stage.skipReason = 'the client exits at a failure, and has no backoff to be killed in';
  },
};
