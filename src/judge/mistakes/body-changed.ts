import { canonicalJson } from '../../contract/canonical-form.ts';
import { type JsonObject, parseJsonBody } from '../../contract/json-body.ts';
import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import { changedRetry } from '../key-misuse.ts';
import { defineMistake } from '../mistake.ts';
import { failureOf, subjectOf } from '../phrases.ts';
import { gotResult, unitsOf } from '../what-client-knew.ts';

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
      return { attempts, message, units: attempts.some(gotResult) ? 0 : unitsOf(attempts) };
    }),
});

function difference(failed: Attempt, retry: Attempt): string {
  const [before, after] = [parseJsonBody(failed.body), parseJsonBody(retry.body)];
  if (!('value' in after)) return retry.body.trim() === '' ? 'no body' : 'a body that cannot be read';
  if (!('value' in before)) return 'another body';
  const names = new Set([...Object.keys(before.value), ...Object.keys(after.value)]);
  const changed = [...names].filter((name) => memberOf(before.value, name) !== memberOf(after.value, name));
  const more = changed.length > MAX_FIELDS_NAMED ? ` and ${changed.length - MAX_FIELDS_NAMED} more` : '';
  return `a change in ${changed.slice(0, MAX_FIELDS_NAMED).map(quoted).join(', ')}${more}`;
}

function memberOf(body: JsonObject, name: string): string | undefined {
  return Object.hasOwn(body, name) ? canonicalJson(body[name] ?? null) : undefined;
}
