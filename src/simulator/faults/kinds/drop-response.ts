import { defineFault } from '../fault.ts';

export const dropResponse = defineFault({
  name: 'drop-response',
  point: 'delivery',
  summary: 'Processed, then the connection dies.',
  options: { close: 'reset' },
  effect: ({ close }) => ({ failure: { delivery: { send: 'nothing', close } } }),
});
