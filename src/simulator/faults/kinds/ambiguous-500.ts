import { INTERNAL_ERROR } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

export const ambiguous500 = defineFault({
  name: 'ambiguous-500',
  point: 'settlement',
  summary: '500, billed or not as the seed decides.',
  options: {},
  effect: (_options, { draw }) => ({ failure: { problem: INTERNAL_ERROR, settles: draw('settled') < 0.5 } }),
});
