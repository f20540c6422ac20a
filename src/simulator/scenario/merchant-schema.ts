import * as z from 'zod';
import { expected, fields, listOf, mayBeEmpty, numberFromText, oneOf, text } from '../../base/input/schema.ts';
import { type MerchantEntry, type MerchantResult, resultsOf } from '../../noryo/engine/merchants.ts';
import { MAX_PATTERN_LENGTH } from '../faults/rule-schema.ts';

export const MAX_MERCHANTS = 200_000;
const MAX_REFRESHES = 100;

/** A number passes for text here, since some merchants are named by one. */
const words = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  text()
    .trim()
    .min(1, 'is empty.')
    .max(MAX_PATTERN_LENGTH, `is too long. The limit is ${MAX_PATTERN_LENGTH} characters.`),
);
const fraction = expected('a number from 0 to 1, such as 0.9');

/** Below 1, a comma can only be a decimal one. */
function fractionFromText(value: unknown): unknown {
  return numberFromText(typeof value === 'string' ? value.replace(/^(\s*[01]?),(?=\d+\s*$)/, '$1.') : value);
}

const resultFields = {
  name: words.optional().describe('Needed unless the status is not_found.'),
  category: words.nullable().optional(),
  website: words.nullable().optional(),
  intermediary: words.nullable().optional(),
  confidence: z.preprocess(fractionFromText, z.number(fraction).min(0, fraction).max(1, fraction)).optional(),
  status: oneOf('status', ['resolved', 'partial', 'not_found']).optional().describe('Default resolved.'),
} satisfies Record<keyof MerchantResult, z.ZodType>;

const entryFields = {
  match: words.describe('The descriptors that it answers, in any case; * is a wildcard.'),
  ...resultFields,
  refreshes: mayBeEmpty(listOf(fields(resultFields), 'refreshes', MAX_REFRESHES), [])
    .optional()
    .describe('What each refresh gives in turn. The last repeats.'),
} satisfies Record<keyof MerchantEntry, z.ZodType>;

export const MERCHANT_FIELDS = Object.keys(entryFields);

export const merchantSchema: z.ZodType<MerchantEntry> = fields(entryFields).superRefine((entry, context) => {
  const nameless = resultsOf(entry).findIndex(({ name, status }) => name === undefined && status !== 'not_found');
  if (nameless < 0) return;
  const path = nameless === 0 ? ['name'] : ['refreshes', nameless - 1, 'name'];
  context.addIssue({ code: 'custom', path, message: 'missing; give a name, or the status not_found.' });
});

export const merchantsSchema = mayBeEmpty(listOf(merchantSchema, 'merchants', MAX_MERCHANTS), []);
const fileSchema = text().min(1, 'is empty. Name a file.');

/** Chosen by the value's type, because a union would only say that neither form fits. */
export const merchantsOrFileSchema = z.unknown().transform((value, context): MerchantEntry[] | string => {
  const { data, error } = (typeof value === 'string' ? fileSchema : merchantsSchema).safeParse(value);
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
  return data ?? z.NEVER;
});
