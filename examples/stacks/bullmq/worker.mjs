import { Worker } from 'bullmq';
import { enrich, Refused } from '../noryo.mjs';
import { connection, named, options, queue } from './queue.mjs';

connection.defineCommand('storeIfNewer', {
  numberOfKeys: 1,
  lua: `local stored = redis.call('HGET', KEYS[1], ARGV[1])
    if not stored or cjson.decode(stored).revision < cjson.decode(ARGV[2]).revision then
      redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
    end`,
});

const store = (transactionId, { id, merchant, revision }) =>
  connection.storeIfNewer(named('results'), transactionId, JSON.stringify({ transactionId, id, merchant, revision }));

async function handle({ data }) {
  try {
    await enrich(data, store);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    await connection.hset(named('refused'), data.id, error.message);
  }
}

const backoffStrategy = (attempts, _type, error) =>
  Math.ceil(Math.max(error.waitMs ?? 0, 250 * 2 ** attempts * (1 + Math.random()) * 0.5));

const worker = new Worker(queue.name, handle, { ...options, settings: { backoffStrategy } });
worker.on('failed', (job, error) => console.error(`${job?.id} failed: ${error.message}`));
process.once('SIGTERM', () => worker.close().then(() => process.exit()));
