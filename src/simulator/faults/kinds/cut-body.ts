import { defineFault } from '../fault.ts';

export const cutBody = defineFault({
  name: 'cut-body',
  point: 'delivery',
  summary: 'Half the body, then the connection ends.',
  options: { close: 'clean' },
  effect: ({ close }) => ({ failure: { delivery: { send: 'half', close } } }),
});
