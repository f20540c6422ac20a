import type Database from 'better-sqlite3';
import { isoTime } from '../../base/time/real-time.ts';
import type { Route } from '../contract/backend.ts';
import { KEY_LIFETIME_MS } from '../contract/idempotency.ts';
import { CONTENT_LIFETIME_MS } from '../contract/result.ts';
import {
  type Charge,
  DEFAULT_LIMIT,
  type Ledger,
  type Page,
  type StoredKey,
  type StoredTransaction,
} from './records.ts';

type Row<Item> = Omit<Item, 'settledAt' | 'expiresAt' | 'leftMs'> & { settledMs: number };
type ChargeFilter = (charge: Pick<Charge, 'route' | 'key' | 'transactionId' | 'descriptor'>) => boolean;
type Clock = (workspace: string) => number;

const CHARGE_COLUMNS = `request_id AS requestId, route, key, enrichment_id AS enrichmentId,
  transaction_id AS transactionId, descriptor, units`;
const TRANSACTION_COLUMNS =
  'transaction_id AS transactionId, id AS enrichmentId, descriptor, revision, status, merchant';

/** What is stored, a page at a time, oldest first. A null workspace means all. */
export class Listings {
  constructor(private readonly database: Database.Database) {}

  ledger(workspace: string | null, page: Page, filter?: ChargeFilter): Ledger {
    if (filter) {
      this.database.function('chosen', (route, key, transactionId, descriptor) =>
        Number(filter({ route: route as Route, key, transactionId, descriptor } as Charge)),
      );
    }
    const from = source('charges', workspace, filter && 'chosen(route, key, transaction_id, descriptor)');
    const totals = this.database.prepare(`SELECT total(units) AS units, count(*) AS total ${from}`).get({ workspace });
    const { units, total } = totals as { units: number; total: number };
    const rows = this.#page<Row<Charge>>(CHARGE_COLUMNS, from, workspace, page);
    return { units, charges: rows.map(({ settledMs, ...row }) => ({ ...row, settledAt: isoTime(settledMs) })), total };
  }

  keys(workspace: string | null, page: Page, clock: Clock): { keys: StoredKey[]; total: number } {
    const from = source('keys', workspace);
    const rows = this.#page<Row<StoredKey>>('key, response', from, workspace, page);
    return { keys: rows.map((row) => withExpiry(row, KEY_LIFETIME_MS, clock)), total: this.#count(from, workspace) };
  }

  transactions(
    workspace: string | null,
    page: Page,
    clock: Clock,
  ): { transactions: StoredTransaction[]; total: number } {
    const from = source('enrichments', workspace, 'transaction_id IS NOT NULL');
    const transactions = this.#page<Row<StoredTransaction>>(TRANSACTION_COLUMNS, from, workspace, page).map((row) =>
      withExpiry({ ...row, merchant: JSON.parse(String(row.merchant)) }, CONTENT_LIFETIME_MS, clock),
    );
    return { transactions, total: this.#count(from, workspace) };
  }

  #page<Item>(
    columns: string,
    from: string,
    workspace: string | null,
    { limit = DEFAULT_LIMIT, offset = 0 }: Page,
  ): Item[] {
    const query = `SELECT workspace, environment, ${columns}, settled_ms AS settledMs ${from}
      ORDER BY rowid LIMIT :limit OFFSET :offset`;
    return limit === 0 ? [] : (this.database.prepare(query).all({ workspace, limit, offset }) as Item[]);
  }

  #count(from: string, workspace: string | null): number {
    return this.database.prepare(`SELECT count(*) ${from}`).pluck().get({ workspace }) as number;
  }
}

function source(table: string, workspace: string | null, condition?: string): string {
  const conditions = [workspace !== null && 'workspace = :workspace', condition].filter(Boolean);
  return `FROM ${table} ${conditions.length > 0 ? `WHERE ${conditions.join(' AND ')}` : ''}`;
}

function withExpiry<Item extends { workspace: string; settledMs: number }>(
  item: Item,
  lifetimeMs: number,
  clock: Clock,
) {
  const { settledMs, ...row } = item;
  const expiresMs = settledMs + lifetimeMs;
  const leftMs = Math.max(0, expiresMs - clock(row.workspace));
  return { ...row, settledAt: isoTime(settledMs), expiresAt: isoTime(expiresMs), leftMs };
}
