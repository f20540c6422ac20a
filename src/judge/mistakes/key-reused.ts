import { quoted } from '../../input/printable.ts';
import { contractRule } from '../contract-rules.ts';
import { changedRetry, isOtherWork } from '../key-misuse.ts';
import { defineMistake } from '../mistake.ts';
import { counted } from '../phrases.ts';

export const keyReused = defineMistake({
  name: 'key-reused',
  severity: 'error',
  summary: 'One key serves two different requests.',
  rule: contractRule('D6'),
  fix: 'Give each operation a key of its own, such as a fresh UUID. Only the retries of that operation share it.',
  find: ({ byKey }) =>
    [...byKey.values()].flatMap((attempts) => {
      // Noryo's own refusal is the test of whether the key was live.
      const refused = attempts.filter(({ noryoDid }) => noryoDid?.code === 'idempotency_key_reuse');
      if (refused.length === 0) return [];
      const [retried] = changedRetry(attempts) ?? [];
      const reuses = retried ? refused.filter((attempt) => isOtherWork(retried, attempt)) : refused;
      if (reuses.length === 0) return [];
      const message = `Key ${quoted(attempts[0].key)} was still live when it came back with another request. Noryo refused ${counted(reuses.length, 'attempt')}.`;
      return { attempts, message };
    }),
});
