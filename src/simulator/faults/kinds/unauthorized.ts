import { problem } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

const ROTATED = problem('invalid_credential', 'this credential is not valid');

export const unauthorized = defineFault({
  name: 'unauthorized',
  point: 'arrival',
  summary: '401, as while a credential is rotated.',
  options: {},
  effect: () => ({ failure: { problem: ROTATED } }),
});
