import { defineFault } from '../fault.ts';

export const hold = defineFault({
  name: 'hold',
  point: 'engine',
  summary: 'Holds the attempt until it is released.',
  options: { at: 'engine' },
  places: { engine: 'engine', settlement: 'settlement', delivery: 'delivery' },
  effect: () => ({ hold: true }),
});
