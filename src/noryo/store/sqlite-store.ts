import type Database from 'better-sqlite3';
import type { Enrichment, MemorisedKey, NewCharge, Scope, Store } from '../contract/backend.ts';
import { GroupCommit } from './group-commit.ts';
import { Listings } from './listings.ts';
import { openDatabase } from './open-database.ts';
import { watchFile } from './watch-file.ts';

const ENRICHMENT = `SELECT id, transaction_id AS transactionId, descriptor, input_hash AS inputHash, revision, status,
  merchant, settled_ms AS settledMs FROM enrichments WHERE workspace = ? AND environment = ?`;

const QUERIES = {
  findKey: `SELECT key, request_hash AS requestHash, response, settled_ms AS settledMs
    FROM keys WHERE workspace = ? AND environment = ? AND key = ?`,
  findTransaction: `${ENRICHMENT} AND transaction_id = ?`,
  findEnrichment: `${ENRICHMENT} AND id = ?`,
  saveKey: 'INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?, ?, ?)',
  addEnrichment: 'INSERT INTO enrichments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  replaceResult: 'UPDATE enrichments SET revision = ?, status = ?, merchant = ?, settled_ms = ? WHERE id = ?',
  addCharge: 'INSERT INTO charges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
  clocks: 'SELECT workspace, offset_ms FROM clocks',
  saveClock: 'INSERT OR REPLACE INTO clocks VALUES (?, ?)',
  units: 'SELECT workspace, sum(units) FROM charges GROUP BY workspace',
  refreshes: `SELECT enrichment_id, count(*) FROM charges WHERE route = 'refresh' GROUP BY enrichment_id`,
};
const TABLES = ['keys', 'enrichments', 'charges', 'clocks'];

type EnrichmentRow = Omit<Enrichment, 'merchant'> & { merchant: string };

/** Everything that outlives an attempt: keys, transactions, charges and clocks. */
export class SqliteStore implements Store {
  readonly listings: Listings;
  readonly settlements = new GroupCommit((work) => this.#atomically(work));
  readonly #database: Database.Database;
  readonly #statements: Partial<Record<keyof typeof QUERIES, Database.Statement>> = {};
  readonly #transaction: (work: () => unknown) => unknown;
  readonly #stopWatching: (() => void) | undefined;
  /** The UI asks for the bill ten times a second, so it is summed once and then kept up. */
  #units: Map<string, number> | undefined;
  /** By enrichment. No index finds these, so they too are counted once, when first needed, and then kept up. */
  #refreshes: Map<string, number> | undefined;

  constructor(file: string | undefined, onFileLost: (message: string) => void) {
    this.#database = openDatabase(file);
    this.#stopWatching = this.#database.memory ? undefined : watchFile(this.#database.name, onFileLost);
    this.#transaction = this.#database.transaction((work: () => unknown) => work());
    this.listings = new Listings(this.#database);
  }

  #atomically<Result>(work: () => Result): Result {
    try {
      return this.#transaction(work) as Result;
    } catch (error) {
      this.#units = this.#refreshes = undefined;
      throw error;
    }
  }

  findKey({ workspace, environment }: Scope, key: string): MemorisedKey | undefined {
    return this.#statement('findKey').get(workspace, environment, key) as MemorisedKey | undefined;
  }

  findTransaction({ workspace, environment }: Scope, transactionId: string): Enrichment | undefined {
    return toEnrichment(this.#statement('findTransaction').get(workspace, environment, transactionId));
  }

  findEnrichment({ workspace, environment }: Scope, id: string): Enrichment | undefined {
    return toEnrichment(this.#statement('findEnrichment').get(workspace, environment, id));
  }

  saveKey({ workspace, environment }: Scope, { key, requestHash, response, settledMs }: MemorisedKey): void {
    this.#statement('saveKey').run(workspace, environment, key, requestHash, response, settledMs);
  }

  addEnrichment({ workspace, environment }: Scope, enrichment: Enrichment): void {
    const { id, transactionId, descriptor, inputHash, revision, status, merchant, settledMs } = enrichment;
    const result = [revision, status, JSON.stringify(merchant), settledMs];
    this.#statement('addEnrichment').run(id, workspace, environment, transactionId, descriptor, inputHash, ...result);
  }

  replaceResult({ id, revision, status, merchant, settledMs }: Enrichment): void {
    this.#statement('replaceResult').run(revision, status, JSON.stringify(merchant), settledMs, id);
  }

  addCharge({ workspace, environment }: Scope, { requestId, route, key, enrichment, units }: NewCharge): void {
    const { id, transactionId, descriptor, settledMs } = enrichment;
    const subject = [id, transactionId, descriptor];
    this.#statement('addCharge').run(workspace, environment, requestId, route, key, ...subject, units, settledMs);
    this.#units?.set(workspace, (this.#units.get(workspace) ?? 0) + units);
    if (route === 'refresh') this.#refreshes?.set(id, this.refreshCount(id) + 1);
  }

  /** How many refreshes of an enrichment have been billed, whatever they found. */
  refreshCount(enrichmentId: string): number {
    this.#refreshes ??= this.#pairs('refreshes');
    return this.#refreshes.get(enrichmentId) ?? 0;
  }

  unitsByWorkspace(): ReadonlyMap<string, number> {
    this.#units ??= this.#pairs('units');
    return this.#units;
  }

  clockOffsets(): Map<string, number> {
    return this.#pairs('clocks');
  }

  saveClockOffset(workspace: string, offsetMs: number): void {
    this.#statement('saveClock').run(workspace, offsetMs);
  }

  /** Deletes what one workspace stored or, given null, everything. */
  clear(workspace: string | null): void {
    const [where, values] = workspace === null ? ['', []] : ['WHERE workspace = ?', [workspace]];
    this.#atomically(() => {
      for (const table of TABLES) this.#database.prepare(`DELETE FROM ${table} ${where}`).run(...values);
    });
    this.#refreshes = undefined;
    if (workspace === null) this.#units = undefined;
    else this.#units?.delete(workspace);
  }

  close(): void {
    this.#stopWatching?.();
    this.#database.close();
  }

  #pairs(query: 'units' | 'refreshes' | 'clocks'): Map<string, number> {
    return new Map(this.#statement(query).raw().all() as [string, number][]);
  }

  /** Prepared on first use, since a test's simulator needs few of them. */
  #statement(query: keyof typeof QUERIES): Database.Statement {
    this.#statements[query] ??= this.#database.prepare(QUERIES[query]);
    return this.#statements[query];
  }
}

function toEnrichment(found: unknown): Enrichment | undefined {
  const row = found as EnrichmentRow | undefined;
  return row && { ...row, merchant: JSON.parse(row.merchant) };
}
