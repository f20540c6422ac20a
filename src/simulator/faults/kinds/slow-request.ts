import { defineFault, drawDelayMs } from '../fault.ts';

export const slowRequest = defineFault({
  name: 'slow-request',
  point: 'arrival',
  summary: 'Waits, then proceeds.',
  options: { delay: '3s' },
  effect: ({ delay }, context) => ({ delayMs: drawDelayMs(delay, context) }),
});
