import { defineFault, drawDelayMs } from '../fault.ts';

export const slowResponse = defineFault({
  name: 'slow-response',
  point: 'delivery',
  summary: 'Processed, but the answer is late.',
  options: { delay: '3s' },
  effect: ({ delay }, context) => ({ delayMs: drawDelayMs(delay, context) }),
});
