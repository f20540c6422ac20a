import { defineFault } from '../fault.ts';

export const stallConnection = defineFault({
  name: 'stall-connection',
  point: 'connection',
  summary: 'A new connection is accepted, and never answered.',
  options: {},
  port: 'stalled',
  effect: () => ({}),
});
