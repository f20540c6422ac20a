import { defineFault } from '../fault.ts';

export const gatewayError = defineFault({
  name: 'gateway-error',
  point: 'delivery',
  summary: "Processed, but a proxy's HTML 502 arrives.",
  options: {},
  effect: () => ({ failure: { wire: { send: 'gateway-page' } } }),
});
