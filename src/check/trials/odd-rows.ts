// Trials in which one row fares differently from the others.
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Stage } from '../stage.ts';
import { armAtRow, billedCreates } from './mid-run.ts';
import type { SetUp, Sweep, SweepStep, Trial } from './trial.ts';

/** The fault of each of the first rows. */
const STUCK_BY = ['engine-error', 'unsettled-500', 'gateway-error:status=504'];
/** Below the default of `--max-attempts`. */
const MOST_THROTTLED = 12;
const whyOneRow = ({ baseline }: SetUp): string | null =>
  billedCreates(baseline).length > 1 ? null : 'the client sends only one row';

export const oneRefused: Trial = {
  name: 'one-refused',
  about: 'One row in the middle is refused, however often it is sent.',
  isLasting: true,
  skipReason: whyOneRow,
  play(stage) {
    armAtRow(stage, 'refusal', middleRowOf(stage));
    return stage.run();
  },
};

export const oneStuck: Sweep = {
  name: 'one-stuck',
  about: 'One row fails until its retries run out, while the others succeed. Each of the first three takes its turn.',
  skipReason: whyOneRow,
  plan({ baseline }) {
    const stepAt = (rule: string, place: number): SweepStep => ({
      id: `row-${place + 1}`,
      trial: () => ({
        ...{ name: this.name, about: this.about, needsResults: true, isLasting: true },
        // One long failure is enough to see a job's retries run out.
        plan: { skipsBackoff: place === 0 },
        play(stage) {
          armAtRow(stage, rule, place);
          return stage.run(this.plan);
        },
      }),
    });
    return { steps: STUCK_BY.slice(0, billedCreates(baseline.attempts).length).map(stepAt) };
  },
};

/** It asks for no wait, so that the retries run out soon. It also ends by itself, since a client may wait out any number of 429s. */
export const throttled: Trial = {
  name: 'throttled',
  about: `One row gets a 429 with Retry-After: 0 until the client gives up, or ${MOST_THROTTLED} times.`,
  isLasting: true,
  play(stage) {
    let left = MOST_THROTTLED;
    armAtRow(stage, 'rate-limit:retryAfter=0s', middleRowOf(stage));
    stage.events.on('finished', ({ effects }) => effects.length > 0 && --left === 0 && stage.mend());
    return stage.run();
  },
};

export const partialResult: Trial = {
  name: 'partial-result',
  about: 'One result is partial, and another has no merchant.',
  play(stage) {
    const count = billedCreates(stage.baseline?.attempts ?? []).length;
    const skip = Math.max(0, (count >> 1) - 1);
    const faults = ['engine-partial', 'engine-not-found'].slice(0, count);
    // An attempt that one rule skips is offered to the next, and one that it takes is not.
    stage.arm(faults.map((fault) => parseRule(`${fault}:match.route=create,skip=${skip}`)));
    return stage.run();
  },
};

function middleRowOf({ baseline }: Stage): number {
  return billedCreates(baseline?.attempts ?? []).length >> 1;
}
