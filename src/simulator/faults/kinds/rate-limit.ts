import { parseDuration } from '../../../base/time/duration.ts';
import { problem } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

const RATE_LIMITED = problem('rate_limited', 'too many requests; retry this one after Retry-After');

export const rateLimit = defineFault({
  name: 'rate-limit',
  point: 'arrival',
  summary: '429 with Retry-After. A limit makes it a quota.',
  options: { limit: undefined, retryAfter: undefined, retryAfterAs: 'seconds' },
  effect: ({ retryAfter, retryAfterAs }, { settings, quotaWaitMs }) => {
    const askedMs = parseDuration(retryAfter ?? (quotaWaitMs === undefined ? settings.retryAfter : '0s'));
    const ms = Math.max(askedMs, quotaWaitMs ?? 0);
    return { failure: { problem: { ...RATE_LIMITED, retryAfter: { ms, as: retryAfterAs } } } };
  },
});
