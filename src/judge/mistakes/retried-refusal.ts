import type { Attempt } from '../../journal/attempt.ts';
import { describeClientSaw } from '../../journal/describe.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { inARow } from '../operations.ts';
import { subjectOf } from '../phrases.ts';
import { isSameDay, statusOf, wasRefused } from '../what-client-knew.ts';

export const retriedRefusal = defineMistake({
  name: 'retried-refusal',
  severity: 'error',
  summary: 'A request is sent again after a 4xx.',
  rule: contractRule('A17'),
  fix: 'Take a 4xx as final, 409 included: the same request gets the same answer. Retry only a 5xx, a timeout or a broken connection.',
  find: (evidence) =>
    evidence.repeated.flatMap((operation) => {
      const refused = inARow(operation, evidence.callersOf(operation), repeatsRefused);
      if (!refused) return [];
      const message = `${subjectOf(refused)} was sent again, unchanged, after ${describeClientSaw(refused)}.`;
      return { attempts: operation, message };
    }),
});

function repeatsRefused(refused: Attempt, next: Attempt): boolean {
  // The journal keeps no credential, so only the next answer shows that it was put right.
  const hasNewCredential = statusOf(refused) === 401 && next.noryoDid?.code !== 'invalid_credential';
  const isSame = refused.requestHash === next.requestHash && refused.key === next.key;
  return wasRefused(refused) && isSame && !hasNewCredential && isSameDay(refused, next);
}
