import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Trial } from './trial.ts';

const OPERATIONS = 8;

/** Catches a client whose operations share one count of retries, by using that up. */
export const flaky: Trial = {
  name: 'flaky',
  about: 'Each of the first eight operations fails once.',
  play(stage) {
    stage.arm([parseRule('engine-error:per=operation')]);
    let failed = 0;
    stage.events.on('finished', ({ effects }) => effects.length > 0 && ++failed === OPERATIONS && stage.disarm());
    return stage.run();
  },
};
