import type { Attempt } from '../../../simulator/journal/attempt.ts';
import type { Break } from '../../break.ts';
import { inARow, type Operation } from '../../operations.ts';
import type { RowRecord } from '../../rows/record.ts';
import { statusOf, wasRefused } from '../../what-client-knew.ts';

const CURED_BY_A_KEY = [
  'identifier_required',
  'idempotency_key_required',
  'invalid_idempotency_key',
  'idempotency_key_reuse',
];
/** These refusals depend on the transaction id and the economic input alone, whatever else is in the body. */
const ABOUT_THE_TRANSACTION = ['transaction_id_conflict', 'result_content_expired'];

/** A final 4xx is not sent again, under whatever identifiers. */
export function retriedRefusals({ works, callers }: RowRecord): Break[] {
  // Without a baseline, a create under other identifiers may be a second, equal purchase.
  const tries = works.flatMap(({ usual, operations, attempts }) =>
    usual || attempts[0]?.route === 'refresh' ? [attempts] : operations,
  );
  return tries.flatMap((attempts): Break[] => {
    if (!attempts.some(wasRefused)) return [];
    const pair = inARow(
      attempts,
      callers.countOf(attempts as Operation),
      (refused, next) => wasRefused(refused) && isSameRequest(refused, next) && callers.remembers(refused, next),
    );
    return pair ? [{ mistake: 'retried-refusal', attempts, pair, isTimingSensitive: true }] : [];
  });
}

/** Whether `next` is unchanged in everything that caused the refusal. */
function isSameRequest(refused: Attempt, next: Attempt): boolean {
  const code = refused.noryoDid?.code ?? '';
  if (CURED_BY_A_KEY.includes(code) && refused.key !== next.key) return false;
  // The journal keeps no credential, so only the next answer shows that it was put right.
  if (statusOf(refused) === 401 && next.noryoDid?.code !== 'invalid_credential') return false;
  if (refused.requestHash === next.requestHash) return true;
  const isSameInput = refused.route === 'create' && refused.inputHash === next.inputHash;
  return isSameInput && (ABOUT_THE_TRANSACTION.includes(code) || refused.transactionId !== next.transactionId);
}
