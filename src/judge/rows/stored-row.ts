/** A row that `--results` printed. A column that the output lacks is undefined, and an empty cell is null. */
export interface StoredRow {
  transactionId?: string | null;
  descriptor?: string | null;
  /** The enrichment's id. */
  id?: string | null;
  /** The merchant's name. */
  merchant?: string | null;
  revision?: string | null;
}

export interface StoredResults {
  /** Null if they could not be read. */
  rows: StoredRow[] | null;
  /** Why not, and what to try. */
  failure: string | null;
  /** Those of `happy-path`. Null in that trial itself. */
  usualRows: StoredRow[] | null;
}
