// Trials in which one row fares differently from the others.
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import { armAtRow, billedCreates } from './mid-run.ts';
import type { SetUp, Sweep, SweepStep, Trial } from './trial.ts';

const STUCK_ROWS = 3;
const whyOneRow = ({ baseline }: SetUp): string | null =>
  billedCreates(baseline).length > 1 ? null : 'the client sends only one row';

export const oneRefused: Trial = {
  name: 'one-refused',
  about: 'One row in the middle is refused, however often it is sent.',
  isLasting: true,
  skipReason: whyOneRow,
  play(stage) {
    armAtRow(stage, 'refusal', billedCreates(stage.baseline?.attempts ?? []).length >> 1);
    return stage.run();
  },
};

export const oneStuck: Sweep = {
  name: 'one-stuck',
  about: 'One row fails until its retries run out, while the others succeed. Each of the first three takes its turn.',
  skipReason: whyOneRow,
  plan({ baseline }) {
    const stepAt = (_: unknown, place: number): SweepStep => ({
      id: `row-${place + 1}`,
      trial: () => ({
        ...{ name: this.name, about: this.about, needsResults: true, isLasting: true },
        // One long failure is enough to see a job's retries run out.
        plan: { skipsBackoff: place === 0 },
        play(stage) {
          armAtRow(stage, 'engine-error', place);
          return stage.run(this.plan);
        },
      }),
    });
    return { steps: Array.from({ length: Math.min(STUCK_ROWS, billedCreates(baseline.attempts).length) }, stepAt) };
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
