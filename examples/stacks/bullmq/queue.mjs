import { Queue } from 'bullmq';
import { Redis } from 'ioredis';

export const connection = new Redis(process.env.REDIS_URL, { maxRetriesPerRequest: null });
export const named = (key) => process.env.PREFIX + key;
export const options = { connection, prefix: named('bull') };
// By default a job gets one attempt.
const defaultJobOptions = { attempts: 4, backoff: { type: 'noryo' } };
export const queue = new Queue('enrich', { ...options, defaultJobOptions });
