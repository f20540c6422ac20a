// An app on BullMQ. `enqueue` adds its jobs, `work KEYS` does them, and `results` prints what it stored.
import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';

const [role, keys] = process.argv.slice(2);
const { REDIS_SOCKET, NORYO_BASE_URL, NORYO_SIM_STATE_DIR } = process.env;
const connection = new Redis({ path: REDIS_SOCKET, maxRetriesPerRequest: null });
// Trials share one Redis, so each keeps to names of its own.
const prefix = NORYO_SIM_STATE_DIR;
const RESULTS = `${prefix}:results`;

async function post(path, key, body) {
  const response = await fetch(`${NORYO_BASE_URL}/merchant/v1/${path}`, {
    method: 'POST',
    headers: { 'Idempotency-Key': key },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(5000),
  });
  if (!response.ok) throw new Error(`Noryo answered ${response.status}`);
  return response.json();
}

async function handle(job) {
  const keyFor = (step) => (keys === 'random' ? randomUUID() : `${job.id}-${step}`);
  const body = { descriptor: job.data.descriptor, external_transaction_id: job.id };
  const created = await post('enrichments', keyFor('create'), body);
  const refreshed = await post(`enrichments/${created.id}/refresh`, keyFor('refresh'), {});
  const { id, merchant, revision } = refreshed.status === 'refresh_recalculated' ? refreshed : created;
  await connection.hset(RESULTS, job.id, JSON.stringify({ transactionId: job.id, id, merchant, revision }));
}

if (role === 'results') {
  console.log((await connection.hvals(RESULTS)).join('\n'));
  connection.disconnect();
} else if (role === 'enqueue') {
  const queue = new (await import('bullmq')).Queue('enrich', { connection, prefix });
  await queue.add('enrich', { descriptor: 'CB MONOPRIX' }, { jobId: 'tx-1' });
  await queue.close();
  connection.disconnect();
} else {
  // By default a stalled job waits for up to a minute, and fails when it stalls a second time.
  const stalls = { lockDuration: 1000, stalledInterval: 500, maxStalledCount: 10 };
  const worker = new (await import('bullmq')).Worker('enrich', handle, { connection, prefix, ...stalls });
  worker.on('stalled', (id) => console.log(`${id} stalled`));
}
