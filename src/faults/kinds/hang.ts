import { defineFault } from '../fault.ts';

export const hang = defineFault({
  name: 'hang',
  point: 'delivery',
  summary: 'Processed, but never answered.',
  options: {},
  effect: () => ({ failure: { wire: { send: 'nothing', close: 'never' } } }),
});
