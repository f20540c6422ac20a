import { wildcard } from '../../base/input/wildcard.ts';
import type { Route } from '../../noryo/contract/backend.ts';
import { canonicalDescriptor } from '../../noryo/contract/canonical-form.ts';
import { MAX_DESCRIPTOR_CHARACTERS } from '../../noryo/contract/field-limits.ts';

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
  const keyFits = fieldMatcher(key);
  const idFits = fieldMatcher(transactionId);
  const descriptorFits = fieldMatcher(descriptor, canonicalDescriptor);
  return (subject) =>
    (route === undefined || route === subject.route) &&
    keyFits(subject.key) &&
    idFits(subject.transactionId) &&
    descriptorFits(subject.descriptor);
}

export function matchesAll({ route, key, transactionId, descriptor }: Match = {}): boolean {
  return (route ?? key ?? transactionId ?? descriptor) === undefined;
}

function fieldMatcher(
  pattern: string | undefined,
  form = (text: string): string => text,
): (text: string | null) => boolean {
  if (pattern === undefined) return () => true;
  const fits = wildcard(form(pattern));
  return (given) => given !== null && fits(form(given.slice(0, MAX_SEARCHED_LENGTH)));
}
