import { parseRule } from '../../faults/parse-rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { inputOf } from '../../judge/rows/same-work.ts';
import { after } from '../../time/real-time.ts';
import { armMidRun } from './mid-run.ts';
import type { Trial } from './trial.ts';

/** Time for the client to read the 500, and less than it is likely to pause. */
const READING_MS = 25;

/** A billed 500, then SIGKILL before the retry. */
export const killedInBackoff: Trial = {
  name: 'killed-in-backoff',
  async play(stage) {
    armMidRun(stage, [parseRule('settled-500')]);
    const awaitingKill = new Map<string | null, (during: Attempt) => void>();
    const kills: (Promise<boolean> | null)[] = [];
    let failures = 0;
    stage.events.on('finished', (failed: Attempt) => {
      if (failed.effects.length === 0) return;
      failures += 1;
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
    if (failures === 0 || (await Promise.all(kills)).includes(true)) return;
    stage.unjudged.push({
      question: 'finished',
      sentence: 'The client had exited by itself before the kill, so there was no backoff to kill it in.',
    });
  },
};
