import { isDeepStrictEqual } from 'node:util';
import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import { changedRetry } from '../key-misuse.ts';
import { defineMistake } from '../mistake.ts';
import { failureOf, subjectOf } from '../phrases.ts';
import { gotResult } from '../what-client-knew.ts';

const MAX_FIELDS_NAMED = 3;

export const bodyChanged = defineMistake({
  name: 'body-changed',
  severity: 'error',
  summary: 'A retry has the same key and another body.',
  rule: contractRule('D21'),
  fix: 'Serialise the body once, to a string, before the first attempt, and send that each time. A timestamp must not move, and a stream can be read only once.',
  find: ({ byKey }) =>
    [...byKey.values()].flatMap((attempts) => {
      const [failed, retry] = changedRetry(attempts) ?? [];
      if (!failed || !retry) return [];
      const message = `${subjectOf(failed)} was retried after ${failureOf(failed)} with ${difference(failed, retry)}.`;
      return { attempts, message, wasted: attempts.some(gotResult) ? [] : attempts };
    }),
});

function difference(failed: Attempt, retry: Attempt): string {
  const [before, after] = [membersOf(failed), membersOf(retry)];
  if (!after) return retry.body.trim() === '' ? 'no body' : 'another body';
  const names = before ? Object.keys({ ...before, ...after }) : [];
  const changed = names.filter((name) => !isDeepStrictEqual(before?.[name], after[name]));
  if (changed.length === 0) return 'another body';
  const more = changed.length > MAX_FIELDS_NAMED ? ` and ${changed.length - MAX_FIELDS_NAMED} more` : '';
  return `a change in ${changed.slice(0, MAX_FIELDS_NAMED).map(quoted).join(', ')}${more}`;
}

/** Only to name the field, so the quick parser will do. Null if the body is not a create's that Noryo could read. */
function membersOf({ body, inputHash }: Attempt): Record<string, unknown> | null {
  try {
    return inputHash === null ? null : JSON.parse(body);
  } catch {
    return null;
  }
}
