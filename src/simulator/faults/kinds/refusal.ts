import { CONTENT_EXPIRED, ID_CONFLICT, problem } from '../../../noryo/contract/problem.ts';
import { defineFault } from '../fault.ts';

// Neither refusal can happen to a call that has no transaction id.
const INVALID_REQUEST = problem('invalid_request', 'this request cannot be processed');

export const refusal = defineFault({
  name: 'refusal',
  point: 'engine',
  summary: 'A final 409 or 410, at which a client must stop.',
  options: { code: 'transaction_id_conflict' },
  effect: ({ code }, { hasTransactionId }) => {
    const chosen = code === 'result_content_expired' ? CONTENT_EXPIRED : ID_CONFLICT;
    return { failure: { problem: hasTransactionId ? chosen : INVALID_REQUEST } };
  },
});
