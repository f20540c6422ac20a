import { INTERNAL_ERROR } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

export const unsettled500 = defineFault({
  name: 'unsettled-500',
  point: 'settlement',
  summary: '500, and nothing is billed or memorised.',
  options: {},
  effect: () => ({ failure: { problem: INTERNAL_ERROR, settles: false } }),
});
