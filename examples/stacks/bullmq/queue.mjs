import { Queue } from 'bullmq';
import { Redis } from 'ioredis';

export const connection = new Redis(process.env.REDIS_URL, { maxRetriesPerRequest: null });
// By default a job gets one attempt.
const defaultJobOptions = { attempts: 4, backoff: { type: 'noryo' } };
export const queue = new Queue('enrich', { connection, defaultJobOptions });
