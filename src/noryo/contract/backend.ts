import type { Problem } from './problem.ts';

/** What the contract needs in order to process one attempt. Each step that takes time may fail at its bound. */
export interface Backend {
  readonly store: Store;
  /** The workspace's clock. */
  nowMs(): number;
  /** Runs `work` with the key in progress, after any attempt that has it now. */
  holdingKey(key: string, work: () => Promise<Outcome>): Promise<Outcome>;
  resolve(descriptor: string): Promise<Resolution | Problem>;
  /** Runs `write` as one transaction, or not at all. */
  settle(write: () => Outcome): Promise<Outcome>;
}

export type Outcome = Success | Problem;

export interface Success {
  kind: 'settled' | 'replayed' | 'deduplicated';
  body: string;
  /** Billed for this attempt. The body of a replay repeats the first attempt's figure. */
  units: number;
}

export type Route = 'create' | 'refresh';
export type Environment = 'test' | 'live';

export interface Scope {
  workspace: string;
  environment: Environment;
}

export interface Merchant {
  name: string;
  category: string | null;
  website: string | null;
  intermediary: string | null;
  confidence: number;
}

export interface Resolution {
  status: 'resolved' | 'partial' | 'not_found';
  merchant: Merchant | null;
}

/** A create and its current result. With a transaction id, it is the record of that transaction. */
export interface Enrichment extends Resolution {
  id: string;
  transactionId: string | null;
  descriptor: string;
  inputHash: string;
  revision: number;
  settledMs: number;
}

export interface MemorisedKey {
  key: string;
  requestHash: string;
  response: string;
  settledMs: number;
}

/** Its time is that of the enrichment's result. */
export interface NewCharge {
  requestId: string;
  route: Route;
  key: string | null;
  enrichment: Enrichment;
  units: number;
}

export interface Store {
  findKey(scope: Scope, key: string): MemorisedKey | undefined;
  findTransaction(scope: Scope, transactionId: string): Enrichment | undefined;
  findEnrichment(scope: Scope, id: string): Enrichment | undefined;
  saveKey(scope: Scope, memorised: MemorisedKey): void;
  addEnrichment(scope: Scope, enrichment: Enrichment): void;
  replaceResult(enrichment: Enrichment): void;
  addCharge(scope: Scope, charge: NewCharge): void;
}
