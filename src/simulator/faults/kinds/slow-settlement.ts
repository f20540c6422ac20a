import { INTERNAL_ERROR } from '../../../noryo/contract/problem.ts';
import { defineFault, drawDelayMs } from '../fault.ts';

export const slowSettlement = defineFault({
  name: 'slow-settlement',
  point: 'settlement',
  summary: 'Settles late. Past settlementBound: 500.',
  options: { delay: '3s', settled: undefined },
  effect: ({ delay, settled }, context) => {
    const failure = { problem: INTERNAL_ERROR, settles: settled ?? context.draw('settled') < 0.5 };
    return { delayMs: drawDelayMs(delay, context), bound: { setting: 'settlementBound', failure } };
  },
});
