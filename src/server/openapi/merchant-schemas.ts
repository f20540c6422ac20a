import * as z from 'zod';
import type { Merchant } from '../../noryo/contract/backend.ts';
import { MAX_DESCRIPTOR_CHARACTERS, MAX_ID_CHARACTERS } from '../../noryo/contract/field-limits.ts';
import { basis } from './basis.ts';

const textOrNull = z.string().nullable();
const economicText = textOrNull.optional().meta(basis('A2', 'Part of the economic input.'));

export const createRequest = z
  .looseObject({
    descriptor: z
      .string()
      .regex(/\S/)
      .max(MAX_DESCRIPTOR_CHARACTERS)
      .meta(basis('A2', "The statement's text. Its name is documented; that it alone is required is not.")),
    external_transaction_id: z
      .string()
      .min(1)
      .max(MAX_ID_CHARACTERS)
      .nullable()
      .optional()
      .meta(basis('D7', 'Your id for the transaction, which keeps it from being billed again.')),
    amount: z.union([z.string(), z.number(), z.null()]).optional().meta(basis('A3', 'A decimal, such as "4.50".')),
    currency: economicText,
    date: economicText,
    country: economicText,
    mcc: economicText,
  })
  .meta(basis('A2', 'Other members are allowed, and ignored for deduplication.'));

export const merchant = z
  .object({
    name: z.string(),
    category: textOrNull,
    website: textOrNull,
    intermediary: textOrNull,
    confidence: z.number().min(0).max(1),
  } satisfies Record<keyof Merchant, z.ZodType>)
  .meta(basis('A12'));

export const enrichment = z
  .object({
    id: z.string().meta(basis('A12', 'What a refresh names.')),
    revision: z.int().min(1).meta(basis('A13', 'Raised by each refresh that is recalculated.')),
    external_transaction_id: textOrNull.meta(basis('A12')),
    status: z.enum(['resolved', 'partial', 'not_found', 'refresh_recalculated']).meta(basis('A12')),
    merchant: merchant.nullable().meta(basis('A12')),
    resolved_at: z.string().meta({ format: 'date-time', ...basis('A12') }),
    deduplicated: z.boolean().meta(basis('D8', 'True if the transaction id was already known.')),
    deduplicated_by: z.literal('external_transaction_id').nullable().meta(basis('D8')),
    billable: z.boolean().meta(basis('D8', 'False if deduplicated.')),
    units: z.int().min(0).meta(basis('D8', '0 if deduplicated.')),
  })
  .meta(basis('A12', 'Noryo documents four of these fields, and only for a deduplicated result.'));

export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  request_id: z.string(),
});
