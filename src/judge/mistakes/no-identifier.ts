import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { nearMisses } from '../near-misses.ts';
import { counted } from '../phrases.ts';

const KINDS = [
  { code: 'identifier_required', lack: 'neither a key nor a transaction id', rule: contractRule('D1') },
  { code: 'idempotency_key_required', lack: 'no key for a refresh', rule: contractRule('D13') },
];

export const noIdentifier = defineMistake({
  name: 'no-identifier',
  severity: 'error',
  summary: 'A call has no key and no transaction id.',
  rule: contractRule('D1'),
  fix: 'Send an Idempotency-Key header with every call, and external_transaction_id in the body of every create.',
  find: (evidence) =>
    KINDS.flatMap(({ code, lack, rule }) => {
      const attempts = evidence.attempts.filter(({ noryoDid }) => noryoDid?.code === code);
      const last = attempts.at(-1);
      if (!last) return [];
      const refusal = `Noryo refused ${counted(attempts.length, 'attempt')} that had ${lack}.`;
      return { attempts, rule, message: [refusal, ...nearMisses(last)].join(' ') };
    }),
});
