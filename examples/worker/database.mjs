// Node has SQLite built in from 22.13. Before that, this takes the driver that comes with noryo-sim.
const Database = process.getBuiltinModule('node:sqlite')?.DatabaseSync ?? (await import('better-sqlite3')).default;

export const database = new Database(process.env.WORKER_DB ?? 'worker.db');

database.exec(`
  PRAGMA busy_timeout = 5000;

  CREATE TABLE IF NOT EXISTS jobs (
    number         INTEGER PRIMARY KEY,
    name           TEXT NOT NULL UNIQUE,
    kind           TEXT NOT NULL CHECK (kind IN ('create', 'refresh')),
    transaction_id TEXT NOT NULL,
    key            TEXT NOT NULL,
    body           TEXT NOT NULL,
    state          TEXT NOT NULL DEFAULT 'queued', -- then 'done' or 'refused'
    failures       INTEGER NOT NULL DEFAULT 0,
    due_ms         INTEGER NOT NULL DEFAULT 0,     -- the end of its lease, or of its pause
    lease          TEXT
  );
  CREATE INDEX IF NOT EXISTS queued ON jobs (number) WHERE state = 'queued';
  CREATE INDEX IF NOT EXISTS by_transaction ON jobs (transaction_id);

  CREATE TABLE IF NOT EXISTS results (
    transaction_id TEXT PRIMARY KEY,
    id             TEXT NOT NULL,
    merchant       TEXT,
    revision       INTEGER NOT NULL
  );
`);
