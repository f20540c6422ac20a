import { parseDuration } from '../../../base/time/duration.ts';
import { busy } from '../../../noryo/contract/problem.ts';
import { defineFault, drawDelayMs } from '../fault.ts';

export const contention = defineFault({
  name: 'contention',
  point: 'settlement',
  summary: '503 busy with Retry-After, or a wait if delayed.',
  options: { delay: undefined, retryAfter: undefined, retryAfterAs: 'seconds' },
  effect: ({ delay, retryAfter, retryAfterAs }, context) => {
    const ms = parseDuration(retryAfter ?? context.settings.retryAfter);
    const failure = { problem: busy({ ms, as: retryAfterAs }) };
    if (delay === undefined) return { failure };
    return { delayMs: drawDelayMs(delay, context), bound: { setting: 'contentionBound', failure } };
  },
});
