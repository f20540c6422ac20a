import { defineFault, drawDelayMs } from '../fault.ts';

export const trickleBody = defineFault({
  name: 'trickle-body',
  point: 'delivery',
  summary: 'The whole answer, a few bytes at a time.',
  options: { delay: '3s' },
  effect: ({ delay }, context) => ({ failure: { delivery: { send: 'trickle', overMs: drawDelayMs(delay, context) } } }),
});
