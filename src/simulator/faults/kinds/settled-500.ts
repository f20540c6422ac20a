import { INTERNAL_ERROR } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

export const settled500 = defineFault({
  name: 'settled-500',
  point: 'settlement',
  summary: 'Billed and memorised, then 500.',
  options: {},
  effect: () => ({ failure: { problem: INTERNAL_ERROR, settles: true } }),
});
