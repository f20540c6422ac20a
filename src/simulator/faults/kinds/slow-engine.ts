import { ENGINE_ERROR } from '../../../noryo/contract/problem.ts';
import { defineFault, drawDelayMs } from '../fault.ts';

export const slowEngine = defineFault({
  name: 'slow-engine',
  point: 'engine',
  summary: 'The engine is slow. Past engineBound: 503.',
  options: { delay: '3s' },
  effect: ({ delay }, context) => ({
    delayMs: drawDelayMs(delay, context),
    bound: { setting: 'engineBound', failure: { problem: ENGINE_ERROR } },
  }),
});
