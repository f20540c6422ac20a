import { isDeepStrictEqual } from 'node:util';
import { orNull } from '../../base/common/or-null.ts';
import { counted } from '../../base/common/phrases.ts';
import { quoted } from '../../base/input/printable.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { nearMisses } from '../findings/near-misses.ts';
import { describeFailure, someRows, subjectOf } from '../findings/phrases.ts';
import type { Wordings } from './wording.ts';

export const IDENTIFIERS: Wordings<'no-identifier' | 'one-identifier' | 'key-changed' | 'body-changed' | 'key-reused'> =
  {
    'no-identifier': {
      summary: 'A call has no key and no transaction id.',
      rule: 'D1',
      fix: 'Send an Idempotency-Key header with every call, and external_transaction_id in the body of every create.',
      tell({ attempts }) {
        const last = attempts.at(-1) as Attempt;
        const lack = last.route === 'create' ? 'neither a key nor a transaction id' : 'no key for a refresh';
        const refusal = `Noryo refused ${counted(attempts.length, 'attempt')} that had ${lack}.`;
        return { message: [refusal, ...nearMisses(last)].join(' '), rule: last.route === 'create' ? 'D1' : 'D13' };
      },
    },
    'one-identifier': {
      summary: 'A create has only one of the two identifiers.',
      rule: 'D24',
      fix: 'Send both: an Idempotency-Key for the retries of this call, and your own lasting id for the transaction as external_transaction_id.',
      tell({ attempts }) {
        const first = attempts[0] as Attempt;
        const lack =
          first.key === null
            ? 'A create has a transaction id and no key, so its retry is deduplicated, never replayed.'
            : 'A create has a key and no transaction id, so it would be billed again after 24 hours, and cannot be refreshed.';
        return { message: [lack, ...nearMisses(first)].join(' ') };
      },
    },
    'key-changed': {
      summary: 'A retry has a new key.',
      rule: 'D22',
      fix: 'Make the key once for each operation, outside every retry loop and interceptor, and send it with each attempt. If a queue gives the job out again, derive the key from the job.',
      tell({ pair: [failed, retry] }) {
        const hasId = failed.route === 'create' && failed.transactionId !== null;
        const message =
          hasId && failed.transactionId === retry.transactionId
            ? `${subjectOf(failed)} came back with ${retry.key === null ? 'no' : 'another'} key after ${describeFailure(failed)}.`
            : `${subjectOf(failed)} was dropped after ${describeFailure(failed)}, and the same input came back under ${hasId ? 'new identifiers' : 'a new key'}.`;
        return { message };
      },
    },
    'body-changed': {
      summary: 'A retry has the same key and another body.',
      rule: 'D21',
      fix: 'Serialise the body once, to a string, before the first attempt, and send that each time. A timestamp must not move, and a stream can be read only once.',
      tell: ({ pair: [failed, retry] }) => ({
        message: `${subjectOf(failed)} was retried after ${describeFailure(failed)} with ${difference(failed, retry)}.`,
      }),
    },
    'key-reused': {
      summary: 'One key serves two different requests.',
      rule: 'D6',
      fix: 'Give each operation a key of its own, such as a fresh UUID. Only the retries of that operation share it.',
      tell: ({ refused }) => ({
        message: `Key ${quoted(refused[0]?.key)} was still live when it came back with another request. Noryo refused ${counted(refused.length, 'attempt')}.`,
      }),
    },
  };

function difference(failed: Attempt, retry: Attempt): string {
  const [before, after] = [membersOf(failed), membersOf(retry)];
  if (!after) return retry.body.trim() === '' ? 'no body' : 'another body';
  const names = before ? Object.keys({ ...before, ...after }) : [];
  const changed = names.filter((name) => !isDeepStrictEqual(before?.[name], after[name]));
  return changed.length > 0 ? `a change in ${someRows(changed)}` : 'another body';
}

/** Only to name the field, so the quick parser will do. Null if the body is not a create's that Noryo could read. */
function membersOf({ body, inputHash }: Attempt): Record<string, unknown> | null {
  return inputHash === null ? null : orNull(() => JSON.parse(body));
}
