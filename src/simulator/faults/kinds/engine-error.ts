import { ENGINE_ERROR } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

export const engineError = defineFault({
  name: 'engine-error',
  point: 'engine',
  summary: '503 engine_error. Nothing is billed.',
  options: {},
  effect: () => ({ failure: { problem: ENGINE_ERROR } }),
});
