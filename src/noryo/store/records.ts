import type { Environment, Merchant, Resolution, Route } from '../contract/backend.ts';

interface Stored {
  workspace: string;
  environment: Environment;
  /** By the workspace's clock, in ISO 8601. */
  settledAt: string;
}

/** One line of the bill. */
export interface Charge extends Stored {
  /** The attempt that was billed. */
  requestId: string;
  route: Route;
  key: string | null;
  enrichmentId: string;
  transactionId: string | null;
  descriptor: string;
  units: number;
}

export interface Ledger {
  /** The bill: the sum of every matching charge, listed or not. */
  units: number;
  charges: Charge[];
  /** How many charges match. */
  total: number;
}

/** An `Idempotency-Key` and the body memorised under it. */
export interface StoredKey extends Stored {
  key: string;
  response: string;
  expiresAt: string;
  /** Until the key stops replaying; 0 once it has. */
  leftMs: number;
}

/** An `external_transaction_id` and its current result. */
export interface StoredTransaction extends Stored {
  transactionId: string;
  enrichmentId: string;
  descriptor: string;
  revision: number;
  status: Resolution['status'];
  merchant: Merchant | null;
  expiresAt: string;
  /** Until the result's content expires; 0 once it has. */
  leftMs: number;
}

export interface Page {
  /** How many to list. Default 10,000. */
  limit?: number;
  /** How many to pass over first. */
  offset?: number;
}

export const DEFAULT_LIMIT = 10_000;

export function pageOf<Item>(items: readonly Item[], { limit = DEFAULT_LIMIT, offset = 0 }: Page): Item[] {
  return items.slice(offset, offset + limit);
}
