import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { nearMisses } from '../near-misses.ts';

export const oneIdentifier = defineMistake({
  name: 'one-identifier',
  severity: 'warning',
  summary: 'A create has only one of the two identifiers.',
  rule: contractRule('D24'),
  fix: 'Send both: an Idempotency-Key for the retries of this call, and your own lasting id for the transaction as external_transaction_id.',
  find({ attempts }) {
    const first = attempts.find(hasOne);
    if (!first) return [];
    const message =
      first.key === null
        ? 'A create has a transaction id and no key, so its retry is deduplicated, never replayed.'
        : 'A create has a key and no transaction id, so it would be billed again after 24 hours, and cannot be refreshed.';
    return [{ attempts: [first], message: [message, ...nearMisses(first)].join(' ') }];
  },
});

/** A body that could not be read, or was refused as invalid, may have been meant to carry an id. */
function hasOne({ route, key, transactionId, descriptor, noryoDid }: Attempt): boolean {
  if (route !== 'create' || descriptor === null || noryoDid?.code === 'invalid_request') return false;
  return (key === null) !== (transactionId === null);
}
