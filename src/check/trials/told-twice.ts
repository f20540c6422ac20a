import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { matchOfRow } from './mid-run.ts';
import type { Trial } from './trial.ts';

/** The first wait has shown whether Retry-After is read, so the second is short. */
const SECOND_WAIT = '1s';

/** A call is told to wait, and so is its retry. The client may give up there. */
export function toldTwice(fault: 'contention' | 'rate-limit', about: string): Trial {
  return {
    name: fault,
    about,
    rule: `${fault}:retryAfter=3s`,
    play(stage) {
      const repeats = new Set<string>();
      stage.events.on('finished', (attempt: Attempt) => {
        const [effect] = attempt.effects;
        if (!effect) return;
        if (repeats.has(effect.ruleId)) return stage.current?.note('excused');
        const again = { ...parseRule(`${fault}:retryAfter=${SECOND_WAIT}`), match: matchOfRow(attempt) };
        for (const { id } of stage.arm([again], { mayStayUnfired: () => true })) repeats.add(id);
      });
      return stage.run();
    },
  };
}
