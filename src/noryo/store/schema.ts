/** "Nory", in the file's header: how we know that a database is ours. */
export const APPLICATION_ID = 0x4e6f7279;

/**
 * Entry N takes a database from format N to format N + 1. A released entry never changes.
 * The hashes belong to the format too: bodies are not stored, so a new canonical form must keep the old one for old rows.
 * Older versions read the format from the file's header, so the first upgrade must be followed by a checkpoint.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE keys (
     workspace TEXT NOT NULL,
     environment TEXT NOT NULL,
     key TEXT NOT NULL,
     request_hash TEXT NOT NULL,
     response TEXT NOT NULL,
     settled_ms INTEGER NOT NULL,
     UNIQUE (workspace, environment, key)
   ) STRICT;

   CREATE TABLE enrichments (
     id TEXT NOT NULL UNIQUE,
     workspace TEXT NOT NULL,
     environment TEXT NOT NULL,
     transaction_id TEXT,
     descriptor TEXT NOT NULL,
     input_hash TEXT NOT NULL,
     revision INTEGER NOT NULL,
     status TEXT NOT NULL,
     merchant TEXT NOT NULL,
     settled_ms INTEGER NOT NULL,
     UNIQUE (workspace, environment, transaction_id)
   ) STRICT;

   CREATE TABLE charges (
     workspace TEXT NOT NULL,
     environment TEXT NOT NULL,
     request_id TEXT NOT NULL,
     route TEXT NOT NULL,
     key TEXT,
     enrichment_id TEXT NOT NULL,
     transaction_id TEXT,
     descriptor TEXT NOT NULL,
     units INTEGER NOT NULL,
     settled_ms INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX charges_by_workspace ON charges (workspace, units);

   CREATE TABLE clocks (workspace TEXT PRIMARY KEY, offset_ms INTEGER NOT NULL) STRICT;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;
