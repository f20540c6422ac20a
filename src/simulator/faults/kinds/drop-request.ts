import { defineFault } from '../fault.ts';

export const dropRequest = defineFault({
  name: 'drop-request',
  point: 'arrival',
  summary: 'The connection dies. Nothing is processed.',
  options: { close: 'reset' },
  effect: ({ close }) => ({ failure: { delivery: { send: 'nothing', close } } }),
});
