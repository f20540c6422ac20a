import { defineFault } from '../fault.ts';

export const stallBody = defineFault({
  name: 'stall-body',
  point: 'delivery',
  summary: 'Half the body, then silence.',
  options: {},
  effect: () => ({ failure: { delivery: { send: 'half', close: 'never' } } }),
});
