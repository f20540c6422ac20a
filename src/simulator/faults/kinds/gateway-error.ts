import { defineFault } from '../fault.ts';

export const gatewayError = defineFault({
  name: 'gateway-error',
  point: 'delivery',
  summary: "A proxy's HTML page arrives.",
  options: { status: 502, processed: true },
  effect: ({ status }) => ({ failure: { delivery: { send: 'gateway-page', status } } }),
});
