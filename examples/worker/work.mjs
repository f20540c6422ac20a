// The worker's loop: lease a job, make one attempt, and store its result or put it back.
import { setTimeout as sleep } from 'node:timers/promises';
import { send } from './noryo.mjs';
import * as queue from './queue.mjs';

const POLL_MS = 50;
// Short, to keep the trials quick. In production, let the pauses grow to a minute or so.
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1000;
// A batch stops when a job has failed this often, and leaves it queued for the next run. A service goes on.
const ATTEMPTS_IN_A_RUN = 5;

// In a deploy, the attempt in flight is finished first.
const stopping = new AbortController();
process.once('SIGTERM', () => stopping.abort());
const pause = (ms) => sleep(ms, null, { signal: stopping.signal }).catch(() => {});

export async function work({ untilEmpty = false } = {}) {
  while (!stopping.signal.aborted) {
    const job = queue.take();
    if (!job) {
      // A job that is leased still counts, since its worker may have died.
      if (untilEmpty && queue.countJobs('queued') === 0) return;
      await pause(POLL_MS);
      continue;
    }

    const heartbeat = setInterval(() => queue.renew(job), queue.LEASE_MS / 3);
    const { summary, result, refusal, retryAfterMs } = await attempt(job);
    clearInterval(heartbeat);
    console.error(`${job.kind} ${job.transaction_id}: ${summary}`, refusal ?? '');

    if (result) {
      // A partial or not_found refresh leaves the earlier result as it was.
      if (job.kind === 'create' || result.status === 'refresh_recalculated') queue.storeResult(job, result);
      queue.finish(job, 'done');
    } else if (refusal !== undefined) {
      queue.finish(job, 'refused');
    } else if (untilEmpty && (job.failures + 1) % ATTEMPTS_IN_A_RUN === 0) {
      queue.putBack(job, retryAfterMs);
      return;
    } else {
      queue.putBack(job, Math.max(retryAfterMs, backoffMs(job.failures)));
      // The other jobs would meet the same quota.
      await pause(retryAfterMs);
    }
  }
}

function attempt(job) {
  if (job.kind === 'create') return send('enrichments', job);
  const id = queue.enrichmentIdOf(job);
  return id ? send(`enrichments/${id}/refresh`, job) : { summary: 'not sent', refusal: 'it has no result to refresh' };
}

/** Doubles each time. Jitter keeps jobs that failed together from coming back together. */
function backoffMs(failures) {
  return Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures) * (1 + Math.random() / 2);
}
