import { defineFault } from '../fault.ts';

export const engineNotFound = defineFault({
  name: 'engine-not-found',
  point: 'engine',
  summary: 'The engine finds no merchant.',
  options: {},
  effect: () => ({ result: 'not_found' }),
});
