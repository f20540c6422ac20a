import type { Route } from '../contract/backend.ts';
import { canonicalDescriptor } from '../contract/canonical-form.ts';
import { MAX_DESCRIPTOR_CHARACTERS } from '../contract/field-limits.ts';

/** No valid field is longer. An invalid one may fill a whole body, and every rule would search it. */
const MAX_SEARCHED_LENGTH = 2 * MAX_DESCRIPTOR_CHARACTERS;

/** Picks attempts out. Every field that is given must match. In text, `*` stands for any run of characters. */
export interface Match {
  route?: 'create' | 'refresh';
  /** The `Idempotency-Key`, compared verbatim. */
  key?: string;
  /** The `external_transaction_id`, compared verbatim. For a refresh, that of the enrichment. */
  transactionId?: string;
  /** Case and spacing do not count, as in Noryo's canonical form. */
  descriptor?: string;
}

export interface Matchable {
  route: Route;
  key: string | null;
  transactionId: string | null;
  descriptor: string | null;
}

export type Matcher = (subject: Matchable) => boolean;

export function matcherFor({ route, key, transactionId, descriptor }: Match = {}): Matcher {
  const keyFits = wildcard(key);
  const idFits = wildcard(transactionId);
  const descriptorFits = wildcard(descriptor, canonicalDescriptor);
  return (subject) =>
    (route === undefined || route === subject.route) &&
    keyFits(subject.key) &&
    idFits(subject.transactionId) &&
    descriptorFits(subject.descriptor);
}

export function matchesAll({ route, key, transactionId, descriptor }: Match = {}): boolean {
  return (route ?? key ?? transactionId ?? descriptor) === undefined;
}

/** Finds each piece in turn. A regular expression could backtrack without end on a pattern with many stars. */
function wildcard(
  pattern: string | undefined,
  form = (text: string): string => text,
): (text: string | null) => boolean {
  if (pattern === undefined) return () => true;
  const [head = '', ...pieces] = form(pattern).split('*');
  const tail = pieces.pop();
  return (given) => {
    if (given === null) return false;
    const text = form(given.slice(0, MAX_SEARCHED_LENGTH));
    if (tail === undefined) return text === head;
    let end = text.startsWith(head) ? head.length : Number.POSITIVE_INFINITY;
    for (const piece of pieces) {
      const start = text.indexOf(piece, end);
      if (start < 0 || start < end) return false;
      end = start + piece.length;
    }
    return end <= text.length - tail.length && text.endsWith(tail);
  };
}
