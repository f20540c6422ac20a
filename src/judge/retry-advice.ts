import type { Attempt } from '../journal/attempt.ts';
import { statusOf } from './what-client-knew.ts';

const UNREAD_BODIES =
  'Read or close the body of every error: unread bodies keep their connections, and a pool that has none left sends no retry.';
const NOT_JSON =
  "Test the status before parsing: a proxy's HTML error page is not JSON, and the parser's error must be retried too.";
const SPENT = 'See that each attempt gets a fresh timeout signal and a body that can be sent again.';

const QUOTA = 'A 429 is the one 4xx that is not final: wait out its Retry-After, and send the same request again.';
const POSES_AS_RESULT = "A 200 that is not JSON is a proxy's page, not a result: retry it.";

/** Why a client that means to retry these failures may send nothing. The server cannot see which of them it is. */
export function silentCauses(attempts: readonly Attempt[]): string {
  const answered = attempts.filter((attempt) => statusOf(attempt) !== null);
  const last = attempts.at(-1);
  if (last && statusOf(last) === 429) return QUOTA;
  if (last && statusOf(last) === 200) return POSES_AS_RESULT;
  const hasPage = answered.some(({ clientSaw }) => clientSaw?.fromGateway);
  return [...(hasPage ? [NOT_JSON] : []), ...(answered.length > 0 ? [UNREAD_BODIES] : []), SPENT].join(' ');
}
