import { defineFault, drawDelayMs, takes } from '../fault.ts';

export const slowRequest = defineFault({
  name: 'slow-request',
  point: 'arrival',
  summary: 'Waits, then proceeds.',
  options: takes({ delay: '3s' }),
  effect: ({ delay }, context) => ({ delayMs: drawDelayMs(delay, context) }),
});
