import type { Attempt } from '../journal/attempt.ts';
import { statusOf } from './what-client-knew.ts';

const UNREAD_BODIES =
  'Read or close the body of every error: one left unread keeps its connection, and a pool that has none left sends no retry.';
const NOT_JSON =
  "Test the status before parsing: a proxy's HTML error page is not JSON, and the parser's error must be retried too.";
const SPENT = 'See that each attempt gets a fresh timeout signal and a body that can be sent again.';

/** Why a client that means to retry these failures may send nothing. The server cannot see which of them it is. */
export function silentCauses(attempts: readonly Attempt[]): string {
  const errors = attempts.filter((attempt) => statusOf(attempt) !== null);
  const hasPage = errors.some(({ effects }) => effects.some(({ effect }) => effect === 'damaged'));
  return [...(hasPage ? [NOT_JSON] : []), ...(errors.length > 0 ? [UNREAD_BODIES] : []), SPENT].join(' ');
}
