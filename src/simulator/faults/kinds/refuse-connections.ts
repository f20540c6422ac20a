import { defineFault } from '../fault.ts';

export const refuseConnections = defineFault({
  name: 'refuse-connections',
  point: 'connection',
  summary: 'The port closes at once, and opens again later.',
  options: { for: '3s' },
  port: 'closed',
  effect: () => ({}),
});
