import type { EnrichmentAnswer } from '../contract/answers.ts';

/** A result's body as the contract makes it, but for a status that the wire may have renamed. */
export type ResultBody = Omit<EnrichmentAnswer, 'status'> & { status: string };

/** What a placeholder can name. */
export const FIELDS = {
  id: (body) => body.id,
  revision: (body) => body.revision,
  external_transaction_id: (body) => body.external_transaction_id,
  status: (body) => body.status,
  merchant: (body) => body.merchant,
  'merchant.name': (body) => body.merchant?.name,
  'merchant.category': (body) => body.merchant?.category,
  'merchant.website': (body) => body.merchant?.website,
  'merchant.intermediary': (body) => body.merchant?.intermediary,
  'merchant.confidence': (body) => body.merchant?.confidence,
  resolved_at: (body) => body.resolved_at,
  deduplicated: (body) => body.deduplicated,
  deduplicated_by: (body) => body.deduplicated_by,
  billable: (body) => body.billable,
  units: (body) => body.units,
} satisfies Record<string, (body: ResultBody) => unknown>;

export type Field = keyof typeof FIELDS;
export const FIELD_NAMES = Object.keys(FIELDS) as Field[];

/** Noryo's pages name these, so every answer has them. */
export const DOCUMENTED_FIELDS: Field[] = ['deduplicated', 'deduplicated_by', 'billable', 'units'];
