import type { Attempt } from '../../journal/attempt.ts';
import { describeClientSaw } from '../../journal/describe.ts';
import { contractRule } from '../contract-rules.ts';
import type { Evidence } from '../evidence.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { inARow, type Operation } from '../operations.ts';
import { subjectOf } from '../phrases.ts';
import { statusOf, wasRefused } from '../what-client-knew.ts';

const CURED_BY_A_KEY = [
  'identifier_required',
  'idempotency_key_required',
  'invalid_idempotency_key',
  'idempotency_key_reuse',
];
/** These rest on the transaction id and the economic input alone, whatever else is in the body. */
const ABOUT_THE_TRANSACTION = ['transaction_id_conflict', 'result_content_expired'];

export const retriedRefusal = defineMistake({
  name: 'retried-refusal',
  severity: 'error',
  summary: 'A request is sent again after a final 4xx.',
  isTimingSensitive: true,
  rule: contractRule('A17'),
  fix: 'Take any 4xx but 429 as final, 409 included: the same request gets the same answer, under a new key too. Retry only a 429, a 5xx, a timeout or a broken connection.',
  find(evidence) {
    const withinOne = evidence.repeated.flatMap((operation) =>
      resent(
        operation,
        evidence.callersOf(operation),
        (one, next) => isSameRequest(one, next) && evidence.remembers(one, next),
      ),
    );
    const found = new Set(withinOne.map(({ attempts }) => attempts));
    const others = [...evidence.byInput.values()].filter((all) => all.length > 1 && !all.some((one) => found.has(one)));
    return [...withinOne, ...others.flatMap((operations) => underNewIdentifiers(operations, evidence))];
  },
});

/** Two equal purchases look the same, so for a create only a baseline can tell. */
function underNewIdentifiers(operations: Operation[], evidence: Evidence): Occurrence[] {
  const attempts = operations.flat().sort((one, other) => one.sequence - other.sequence) as Operation;
  if (!attempts.some(wasRefused)) return [];
  const callers = evidence.usualCount(attempts[0]) ?? (attempts[0].route === 'refresh' ? 1 : Number.POSITIVE_INFINITY);
  return resent(
    attempts,
    Math.max(callers, evidence.callersOf(attempts)),
    (refused, next) =>
      evidence.remembers(refused, next) &&
      refused.key !== next.key &&
      !CURED_BY_A_KEY.includes(refused.clientSaw?.code ?? ''),
  );
}

function resent(attempts: Operation, callers: number, isSame: typeof isSameRequest): Occurrence[] {
  const refused = inARow(attempts, callers, (earlier, next) => {
    // The journal keeps no credential, so only the next answer shows that it was put right.
    const hasNewCredential = statusOf(earlier) === 401 && next.noryoDid?.code !== 'invalid_credential';
    return wasRefused(earlier) && isSame(earlier, next) && !hasNewCredential;
  });
  if (!refused) return [];
  const next = attempts[attempts.indexOf(refused) + 1];
  const how = next?.key === refused.key ? 'unchanged' : 'under a new key';
  return [{ attempts, message: `${subjectOf(refused)} was sent again, ${how}, after ${describeClientSaw(refused)}.` }];
}

/** The same, in all that the refusal was about. */
function isSameRequest(refused: Attempt, next: Attempt): boolean {
  const code = refused.clientSaw?.code ?? '';
  if (CURED_BY_A_KEY.includes(code) && refused.key !== next.key) return false;
  if (refused.requestHash === next.requestHash) return true;
  return ABOUT_THE_TRANSACTION.includes(code) && refused.route === 'create' && refused.inputHash === next.inputHash;
}
