import type { Merchant, Resolution } from '../contract/backend.ts';
import { CATALOGUE } from './catalogue.ts';

export const CONFIDENCE = { resolved: 0.97, partial: 0.3 };

const BANK_PREFIX = /^(?:(?:PAIEMENT|ACHAT|CARTE|CB|PRLV|VIR|SEPA|POS|DEBIT|CARD|PURCHASE)\b[\s\d/.-]*)+/;
const INTERMEDIARY_PREFIX = /^([A-Z]+)[ _]?\*/;
const INTERMEDIARIES = new Map([
  ['SQ', 'Square'],
  ['PAYPAL', 'PayPal'],
  ['PP', 'PayPal'],
  ['SUMUP', 'SumUp'],
  ['TST', 'Toast'],
  ['ZETTLE', 'Zettle'],
]);
const BY_SPELLING = new Map(
  CATALOGUE.flatMap((entry) => entry[0].split('|').map((spelling) => [spelling, entry] as const)),
);

/** The stand-in for Noryo's engine. The same descriptor always gives the same merchant. */
export function resolveDescriptor(descriptor: string): Resolution {
  if (!/\p{L}/u.test(descriptor)) return NOT_FOUND;

  const whole = descriptor.trim().normalize('NFC').toUpperCase();
  const unprefixed = whole.replace(BANK_PREFIX, '');
  const intermediary = INTERMEDIARIES.get(INTERMEDIARY_PREFIX.exec(unprefixed)?.[1] ?? '') ?? null;
  const tokens = tokensOf(intermediary ? unprefixed.replace(INTERMEDIARY_PREFIX, '') : unprefixed);
  // Tokens with a digit are dates, store numbers and references, unless there is nothing else.
  const words = tokens.filter((token) => !/\d/.test(token));
  return { status: 'resolved', merchant: lookUp(words.length > 0 ? words : tokensOf(whole), intermediary) };
}

export const NOT_FOUND: Resolution = { status: 'not_found', merchant: null };

/** What is left of a result when the engine is sure of the name alone. */
export function partialOf({ merchant }: Resolution): Resolution {
  return {
    status: 'partial',
    merchant: merchant && { ...merchant, category: null, website: null, confidence: CONFIDENCE.partial },
  };
}

function tokensOf(text: string): string[] {
  return text.replace(/['’]/g, '').match(/[\p{L}\p{M}\d]+/gu) ?? [];
}

function lookUp(words: string[], intermediary: string | null): Merchant {
  const known = BY_SPELLING.get(`${words[0]} ${words[1]}`) ?? BY_SPELLING.get(words[0] ?? '');
  if (known)
    return { name: known[1], category: known[2], website: known[3], intermediary, confidence: CONFIDENCE.resolved };
  const name = words.map(([first, ...rest]) => first + rest.join('').toLowerCase()).join(' ');
  return { name, category: null, website: null, intermediary, confidence: 0.35 };
}
