import { defineFault } from '../fault.ts';

export const hang = defineFault({
  name: 'hang',
  point: 'delivery',
  summary: 'Processed, but never answered.',
  options: {},
  effect: () => ({ failure: { delivery: { send: 'nothing', close: 'never' } } }),
});
