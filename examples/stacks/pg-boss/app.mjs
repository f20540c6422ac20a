// node app.mjs migrate | enqueue FILE | work | recover
import { readFileSync } from 'node:fs';
import { PgBoss } from 'pg-boss';
import { enrich, Refused } from '../noryo.mjs';

const boss = new PgBoss(process.env.DATABASE_URL).on('error', console.error);
await boss.start();
const sql = (text, ...values) => boss.getDb().executeSql(text, values);

const store = (transactionId, { id, merchant, revision }) =>
  sql(
    `INSERT INTO results VALUES ($1, $2, $3, $4) ON CONFLICT (transaction_id) DO UPDATE
     SET merchant = excluded.merchant, revision = excluded.revision WHERE excluded.revision > results.revision`,
    ...[transactionId, id, merchant?.name, revision],
  );

async function handle([{ data }]) {
  try {
    await enrich(data, store);
  } catch (error) {
    console.error(`${data.id} failed: ${error.message}`);
    if (error instanceof Refused) return { refused: error.message };
    if (!(error.waitMs > 0)) throw error;
    // pg-boss's own retries know nothing of Retry-After.
    await boss.send('enrich', data, { startAfter: new Date(Date.now() + error.waitMs) });
  }
}

const COMMANDS = {
  async migrate() {
    await sql('CREATE TABLE results (transaction_id text PRIMARY KEY, id text, merchant text, revision int)');
    // By default a job that has failed three times is given up, and deleted some days later.
    await boss.createQueue('enrich-dead');
    await boss.createQueue('enrich', { retryDelay: 1, retryBackoff: true, deadLetter: 'enrich-dead' });
  },

  async enqueue(file) {
    for (const transaction of JSON.parse(readFileSync(file, 'utf8'))) await boss.send('enrich', transaction);
  },

  async work() {
    await boss.work('enrich', { pollingIntervalSeconds: 0.5 }, handle);
    await new Promise((resolve) => process.once('SIGTERM', resolve));
  },

  /** Does what time and an operator would. */
  async recover() {
    // As if the jobs' 15 minutes had run out. The supervisor skips a queue that it has seen in the last minute.
    await sql("UPDATE pgboss.job SET started_on = started_on - expire_seconds * interval '1s' WHERE state = 'active'");
    await sql("UPDATE pgboss.queue SET monitor_claim_on = now() - interval '1h'");
    await boss.supervise('enrich');
    await sql("UPDATE pgboss.job SET start_after = now() WHERE state < 'active'");
    // In production, this part is yours to run.
    await boss.redrive('enrich-dead');
  },
};

await COMMANDS[process.argv[2]](process.argv[3]);
await boss.stop();
