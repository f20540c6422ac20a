import { defineFault } from '../fault.ts';

export const enginePartial = defineFault({
  name: 'engine-partial',
  point: 'engine',
  summary: 'The engine gives a partial result.',
  options: {},
  effect: () => ({ result: 'partial' }),
});
