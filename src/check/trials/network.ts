import { flaky } from './flaky.ts';
import { throttled } from './odd-rows.ts';
import { stampede } from './stampede.ts';
import { toldTwice } from './told-twice.ts';
import type { Trial } from './trial.ts';
import { trickleBody } from './trickle-body.ts';
import { connectionRefused, untrustedCertificate } from './unreachable.ts';

export const NETWORK: Trial[] = [
  flaky,
  toldTwice('rate-limit', 'A call gets a 429 that asks for a wait of 3 s, and its retry is told to wait once more.'),
  throttled,
  {
    name: 'retry-after-date',
    about: 'A call gets a 503 whose Retry-After is a date, 3 s ahead.',
    rule: 'contention:retryAfter=3s,retryAfterAs=date',
  },
  {
    name: 'long-wait',
    about:
      'A call gets a 429 that asks for a wait of an hour. The client is watched, and then restarted as if that had passed.',
    rule: 'rate-limit:retryAfter=1h',
    among: 'create',
    isLong: true,
  },
  {
    name: 'gateway-timeout',
    about: "A call is billed, and a gateway's 504 page comes in place of its answer.",
    rule: 'gateway-error:status=504',
  },
  {
    name: 'html-200',
    about: "A call is billed, and a gateway's page comes in place of its answer, with the status 200.",
    rule: 'gateway-error:status=200',
  },
  {
    name: 'unauthorized',
    about: 'Every call gets a 401 until the client gives up, as while a credential is rotated. Then it works again.',
    rule: 'unauthorized:times=always',
    plan: { skipsBackoff: true },
  },
  trickleBody,
  connectionRefused,
  stampede,
  untrustedCertificate,
];
