import { defineFault, drawDelayMs, takes } from '../fault.ts';

export const slowResponse = defineFault({
  name: 'slow-response',
  point: 'delivery',
  summary: 'Processed, but the answer is late.',
  options: takes({ delay: '3s' }),
  effect: ({ delay }, context) => ({ delayMs: drawDelayMs(delay, context) }),
});
