import * as z from 'zod';
import { expected, fields, text, wholeNumber } from '../../base/input/schema.ts';
import type { Settings } from '../../noryo/contract/settings.ts';
import { durationSchema } from '../faults/rule-schema.ts';

const MAX_ECONOMIC_FIELDS = 100;
const MAX_JOURNAL_LIMIT = 1_000_000;

const economicFields = z
  .array(text().min(1, 'is empty.'), expected('a list of field names, such as [descriptor, amount]'))
  .min(1, 'is empty. Name one field at least.')
  .max(MAX_ECONOMIC_FIELDS, `is too long. The limit is ${MAX_ECONOMIC_FIELDS} fields.`);

export const settingsSchema: z.ZodType<Partial<Settings>> = fields({
  engineBound: durationSchema.optional().describe('How long the engine may take. Default 10s.'),
  keyWaitBound: durationSchema
    .optional()
    .describe('How long an attempt waits for an earlier one with its key. Default 5s.'),
  contentionBound: durationSchema.optional().describe('How long contention may last. Default 2s.'),
  settlementBound: durationSchema.optional().describe('How long settlement may take. Default 10s.'),
  retryAfter: durationSchema.optional().describe('The Retry-After of a 503 busy. Default 2s.'),
  economicFields: economicFields.optional().describe("The members that make up a transaction's economic input."),
  journalLimit: wholeNumber(1, MAX_JOURNAL_LIMIT).optional().describe('How many attempts to keep. Default 10000.'),
} satisfies Record<keyof Settings, z.ZodType>);

export const seedSchema = wholeNumber(0);
