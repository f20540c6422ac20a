import { counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw } from '../../simulator/journal/describe.ts';
import { subjectOf } from '../findings/phrases.ts';
import { STORM } from '../questions/protocol/pauses.ts';
import { endedMs } from '../what-client-knew.ts';
import type { Wordings } from './wording.ts';

export const RETRIES: Wordings<
  | 'retry-after-ignored'
  | 'retried-refusal'
  | 'retry-storm'
  | 'unbounded-retries'
  | 'no-timeout'
  | 'still-retrying'
  | 'no-jitter'
  | 'certificate-unchecked'
> = {
  'retry-after-ignored': {
    summary: 'A retry comes before Retry-After has passed.',
    rule: 'A17',
    fix: `Wait at least as long as Retry-After says. It holds seconds, not milliseconds, or else an HTTP date.`,
    tell({ pair: [busy, retry] }) {
      const [asked, waited] = [busy.clientSaw?.retryAfterMs ?? 0, Math.max(0, retry.arrivedMs - endedMs(busy))];
      return {
        message: `${subjectOf(busy)} was told to wait ${formatDuration(asked)}, and came back after ${formatDuration(waited)}.`,
      };
    },
  },
  'retried-refusal': {
    summary: 'A request is sent again after a final 4xx.',
    rule: 'A17',
    fix: 'Take any 4xx but 429 as final, 409 included: the same request gets the same answer, under a new key too. Retry only a 429, a 5xx, a timeout or a broken connection.',
    tell: ({ pair: [refused, next] }) => ({
      message: `${subjectOf(refused)} was sent again, ${next.key === refused.key ? 'unchanged' : 'under a new key'}, after ${describeClientSaw(refused)}.`,
    }),
  },
  'retry-storm': {
    summary: 'Five retries in a row come with no pause.',
    rule: 'A17',
    fix: `Pause between attempts, twice as long each time, with some jitter.`,
    tell: ({ attempts }) => ({
      message: `${subjectOf(attempts[0] as Attempt)} was retried at least ${STORM.retries} times in a row, each within ${STORM.withinMs}ms of a failure.`,
    }),
  },
  'unbounded-retries': {
    summary: 'An operation gets more attempts than the most allowed.',
    rule: 'D23',
    fix: 'Give up after a fixed number of attempts. Retry layers multiply, so count them together. If your limit is higher on purpose, pass it as --max-attempts.',
    tell: ({ attempts, run: { isService } }) => ({
      message: `${subjectOf(attempts[0] as Attempt)} reached ${attempts.length} attempts${isService ? ' with next to no pause' : ''}.`,
      ...(isService && {
        fix: 'A service may retry for ever, but must back off: pause longer after each failure, and before a failed job is given out again.',
      }),
    }),
  },
  'no-timeout': {
    summary: 'The client still waits at your time limit.',
    rule: 'D23',
    fix: 'Give each attempt a timeout that covers the whole answer, its body included, and retry when it passes. If it has one that is merely longer than the limit, raise --time-limit above it, or shorten it for this check.',
    tell({ attempts, run }) {
      const stuck = attempts[0] as Attempt;
      const hadHeaders = run.attempts.some(
        ({ sequence, clientSaw }) => sequence === stuck.sequence && clientSaw?.status,
      );
      return {
        message: `${subjectOf(stuck)} was still waiting for ${hadHeaders ? 'the rest of its body' : 'an answer'} at the time limit, ${formatDuration(run.durationMs)} into the run.`,
      };
    },
  },
  'still-retrying': {
    summary: 'The client does not give up in a long failure.',
    rule: 'D23',
    fix: 'See that the client gives up in the end. If it is only patient, raise --time-limit to watch it do so.',
    tell: () => ({
      message: 'The command had not given up by the time limit, so the failure was ended before it did.',
    }),
  },
  'no-jitter': {
    summary: 'Attempts that failed together come back together.',
    rule: 'A17',
    fix: 'Make each pause random, such as between a half and the whole of the backoff, so that a crowd of retries does not knock the server over again.',
    tell({ pairs }) {
      const arrivals = pairs.map(([, retry]) => retry.arrivedMs);
      const [firstMs, lastMs] = [Math.min(...arrivals), Math.max(...arrivals)];
      const pauseMs = firstMs - Math.min(...pairs.map(([failed]) => endedMs(failed)));
      return {
        message: `${pairs.length} attempts failed at one instant, and came back ${formatDuration(pauseMs)} later, all within ${formatDuration(lastMs - firstMs)}.`,
      };
    },
  },
  'certificate-unchecked': {
    summary: 'The client calls a server that it cannot trust.',
    rule: 'A21',
    fix: 'Use the https:// URL as it is given, and leave verification on: remove verify=False, rejectUnauthorized: false, InsecureSkipVerify, curl -k or NODE_TLS_REJECT_UNAUTHORIZED=0. check makes the client trust its own authority.',
    tell: ({ attempts }) => ({
      message: `The client sent ${counted(attempts.length, 'attempt')} to a server whose certificate no authority that it trusts had signed.`,
    }),
  },
};
