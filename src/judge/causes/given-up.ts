import type { Attempt } from '../../simulator/journal/attempt.ts';
import { wasGivenADate } from '../questions/protocol/pauses.ts';
import type { RowRecord } from '../rows/record.ts';
import { isUnconfirmed, statusOf } from '../what-client-knew.ts';
import type { Advice } from '../words/wording.ts';

const UNREAD_BODIES =
  'Read or close the body of every error: unread bodies keep their connections, and a pool that has none left sends no retry.';
const NOT_JSON =
  "Test the status before parsing: a proxy's HTML error page is not JSON, and the parser's error must be retried too.";
const SPENT = 'See that each attempt gets a fresh timeout signal and a body that can be sent again.';
export const RETRY = 'Retry a 429, a 5xx, a timeout and a broken connection, also while reading the body.';
export const LATE_ANSWER: Advice = {
  causeId: 'late-answer',
  cause: 'A connection was used again after a timeout, so the late answer was read as that of the next call.',
  fix: 'Close a connection on which a call has timed out, and retry on a new one.',
};

/** Why a client that means to retry may have sent nothing after these attempts. Its fix adds to the mistake's own. */
export function silenceCause(attempts: readonly Attempt[], { operations, history }: RowRecord): Advice {
  const last = attempts.at(-1) as Attempt;
  if (history.behindLateAnswers.length > 0) return LATE_ANSWER;
  if (last.clientSaw?.retryAfterMs && wasGivenADate(last, history)) {
    return {
      causeId: 'date-unread',
      cause: 'Retry-After held a date, and no retry followed. The date was probably not read.',
      fix: 'Retry-After holds either seconds or an HTTP date, so parse both.',
    };
  }
  if (statusOf(last) === 429 && attempts.filter((attempt) => statusOf(attempt) === 429).length === 1) {
    return {
      causeId: 'final-429',
      cause: 'A 429 was taken as final.',
      fix: 'A 429 is the one 4xx that is not final: wait out its Retry-After, and send the same request again.',
    };
  }
  if (statusOf(last) === 200) {
    return {
      causeId: 'page-for-result',
      cause: "A proxy's page was taken for a result, or could not be parsed.",
      fix: "A 200 that is not JSON is a proxy's page, not a result: retry it.",
    };
  }
  const [earlier, retry] = operations[0] ?? [];
  if (attempts.length === 1 && earlier && retry && isUnconfirmed(earlier) && earlier.route === last.route) {
    return {
      causeId: 'shared-budget',
      cause: 'An earlier operation was retried and this one was not, so something that they share has run out.',
      fix: `See that each operation has its own count of attempts. ${UNREAD_BODIES}`,
    };
  }
  // The server cannot see which of these it is.
  const answered = attempts.filter((attempt) => statusOf(attempt) !== null);
  const hasPage = answered.some(({ clientSaw }) => clientSaw?.fromGateway);
  return { fix: [...(hasPage ? [NOT_JSON] : []), ...(answered.length > 0 ? [UNREAD_BODIES] : []), SPENT].join(' ') };
}
