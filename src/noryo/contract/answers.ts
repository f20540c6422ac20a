import type { Merchant } from './backend.ts';

// The bodies that the Merchant API sends, unless a wire gives them another shape. Most of the names are our guesses.

/** The body of a 200. */
export interface EnrichmentAnswer {
  id: string;
  revision: number;
  external_transaction_id: string | null;
  status: 'resolved' | 'partial' | 'not_found' | 'refresh_recalculated';
  merchant: Merchant | null;
  resolved_at: string;
  deduplicated: boolean;
  deduplicated_by: 'external_transaction_id' | null;
  billable: boolean;
  units: number;
}
