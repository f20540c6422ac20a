// The queue. A job stays in it until its result is stored, so a crash at any line loses nothing.
import { randomUUID } from 'node:crypto';
import { database } from './database.mjs';

// Short, to keep the trials quick. A lease that lapses too soon costs a second attempt, but no second bill.
export const LEASE_MS = 500;

const run = (sql, ...values) => database.prepare(sql).run(...values);
const first = (sql, ...values) => database.prepare(sql).get(...values);

/** The key and the body are stored before any call, so every process sends the same request. */
export function enqueue({ kind, transactionId, reason, ...fields }) {
  // A job that is given twice is kept once. To refresh a transaction again, give another reason.
  const name = JSON.stringify([kind, transactionId, reason]);
  const body = JSON.stringify(kind === 'create' ? { ...fields, external_transaction_id: transactionId } : {});
  run(
    'INSERT INTO jobs (name, kind, transaction_id, key, body) VALUES (?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING',
    ...[name, kind, transactionId, randomUUID(), body],
  );
}

/** Leases the oldest job that is due, in one statement, so that two workers cannot both get it. */
export function take() {
  return first(
    `UPDATE jobs SET lease = ?, due_ms = ? WHERE number = (
       SELECT number FROM jobs AS job WHERE state = 'queued' AND due_ms <= ? AND NOT EXISTS (
         SELECT 1 FROM jobs WHERE transaction_id = job.transaction_id AND state = 'queued' AND number < job.number
       ) ORDER BY number LIMIT 1
     ) RETURNING *`,
    ...[randomUUID(), Date.now() + LEASE_MS, Date.now()],
  );
}

export function renew({ number, lease }) {
  run('UPDATE jobs SET due_ms = ? WHERE number = ? AND lease = ?', Date.now() + LEASE_MS, number, lease);
}

export function putBack({ number, lease }, pauseMs) {
  const dueMs = Math.ceil(Date.now() + pauseMs);
  run('UPDATE jobs SET failures = failures + 1, due_ms = ? WHERE number = ? AND lease = ?', dueMs, number, lease);
}

export function finish({ number }, state) {
  run('UPDATE jobs SET state = ? WHERE number = ?', state, number);
}

/** Does what time would: every lease and every pause runs out. */
export function makeAllDue() {
  run("UPDATE jobs SET due_ms = 0 WHERE state = 'queued'");
}

export function countJobs(state) {
  return first('SELECT count(*) AS count FROM jobs WHERE state = ?', state).count;
}

/** A replayed answer may be older than what is stored, so only a higher revision replaces it. */
export function storeResult(job, { id, merchant, revision }) {
  run(
    `INSERT INTO results VALUES (?, ?, ?, ?) ON CONFLICT (transaction_id) DO UPDATE
     SET merchant = excluded.merchant, revision = excluded.revision WHERE excluded.revision > revision`,
    ...[job.transaction_id, id, merchant?.name ?? null, revision],
  );
}

export function enrichmentIdOf(job) {
  return first('SELECT id FROM results WHERE transaction_id = ?', job.transaction_id)?.id;
}
