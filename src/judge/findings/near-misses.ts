import { distance } from 'fastest-levenshtein';
import { orNull } from '../../base/common/or-null.ts';
import { quoted } from '../../base/input/printable.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';

const KEY = 'Idempotency-Key';
const ID = 'external_transaction_id';
const MAX_TYPOS = 3;
const MAX_DEPTH = 3;
const KEY_LIKE = /idempoten|^idem(key|id)$/;
const ID_LIKE =
  /^(x|noryo)?((ext|external|client)?(transaction|trans|txn|trx|tx)(id|ref|reference)|ext(ernal)?(id|ref))$/;

/** A name in a request. */
interface Field {
  name: string;
  value: unknown;
  /** For a member of the body, the members that it is inside. Null for a header. */
  parents: string[] | null;
}

/** What the client seems to have meant for an identifier that Noryo did not find, a sentence each. */
export function nearMisses(attempt: Attempt): string[] {
  const headers = Object.entries(attempt.headers).map(([name, value]) => ({ name, value, parents: null }));
  const body: unknown = orNull(() => JSON.parse(attempt.body.trim()));
  const fields = [...membersOf(body, []), ...headers];
  const key = attempt.key === null && fields.find(resembles(KEY, KEY_LIKE));
  const lacksId = attempt.route === 'create' && attempt.transactionId === null;
  const id = lacksId && fields.find(resembles(ID, ID_LIKE));
  return [
    ...(key ? [`${whereIs(key)}, but Noryo reads only the header ${KEY}.`] : []),
    ...(id ? [idSentence(id)] : []),
  ];
}

function idSentence(field: Field): string {
  if (field.name === ID && field.parents?.length === 0) return `The body has ${ID}, but it is ${quoted(field.value)}.`;
  return `${whereIs(field)}, but Noryo reads only ${ID}${field.parents?.length === 0 ? '' : ', at the top of the body'}.`;
}

function whereIs({ name, parents }: Field): string {
  return parents ? `The body has ${quoted([...parents, name].join('.'))}` : `There is a header ${quoted(name)}`;
}

function resembles(wanted: string, pattern: RegExp): (field: Field) => boolean {
  const fold = (name: string): string =>
    name
      .slice(0, 100)
      .toLowerCase()
      .replace(/[^a-z\d]/g, '');
  return ({ name }) => pattern.test(fold(name)) || distance(fold(name), fold(wanted)) <= MAX_TYPOS;
}

/** The outermost come first. */
function membersOf(value: unknown, parents: string[]): Field[] {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || parents.length === MAX_DEPTH) return [];
  const own = Object.entries(value).map(([name, member]) => ({ name, value: member, parents }));
  return [...own, ...own.flatMap((field) => membersOf(field.value, [...parents, field.name]))];
}
