import { hasReplicas } from '../../simulator/journal/timeline.ts';
import type { Pair } from '../break.ts';
import type { History } from '../history.ts';
import { gotResult, isSameDay } from '../what-client-knew.ts';
import type { Advice } from '../words/wording.ts';

export const SEND_THE_ID = "Send each transaction's lasting id as external_transaction_id";
const DERIVE_THE_KEY = 'Derive the key from the job, or store it before the call.';

/** Infers why the second charge had new identifiers from what happened between the two. */
export function doubleBillCause(pair: Pair | undefined, history: History): Advice {
  if (!pair) {
    return {
      causeId: 'extra-work',
      cause: 'The client paid for work that it does not do when nothing fails.',
      fix: 'See that a failure makes it send nothing new: no second transaction, and no extra refresh.',
    };
  }
  if (gotResult(pair[0]) && pair[0].effects.some(({ effect }) => effect === 'altered')) {
    return {
      causeId: 'resent-partial',
      cause: 'The result was partial or not_found, and the row was sent again under new identifiers.',
      fix: 'Take such a result as final, or refresh it once. A second create is billed as a second transaction, and each new refresh is billed too.',
    };
  }
  const { fix, ...cause } = whatCameBetween(pair, history);
  if (pair[0].route === 'create') {
    return { ...cause, fix: fix ? `${fix} ${SEND_THE_ID} too.` : `${SEND_THE_ID}. That never expires.` };
  }
  return { ...cause, fix: `A refresh has only its key to protect it. ${fix ?? ''}`.trimEnd(), rule: 'D22' };
}

function whatCameBetween([paid, again]: Pair, { events }: History): Advice {
  if (!isSameDay(paid, again)) {
    const isSameKey = paid.key !== null && paid.key === again.key;
    return {
      causeId: 'key-expired',
      cause: isSameKey
        ? 'Both calls had the same key, but it had expired. A key lasts 24 hours.'
        : 'The work came back after more than 24 hours, with nothing by which Noryo could know it.',
    };
  }
  const feeders = new Set(events.flatMap(({ process, replica }) => (process === 'command' ? replica : [])));
  if (feeders.size > 1 && events.some(({ process }) => process === 'service')) {
    return {
      causeId: 'submitted-twice',
      cause:
        'The work was submitted twice, since the command ran once for each replica, and each job got identifiers of its own.',
      fix: "Make the key from the business event, such as the transaction's id and the reason for a refresh, and not from the job. If the second submission is dropped already, see that only one copy can claim a job.",
    };
  }
  if (hasReplicas(events)) {
    return {
      causeId: 'two-copies',
      cause: 'Two copies of the client each sent it under identifiers of their own.',
      fix: 'Both replicas took the same job. Derive the key from the job, or claim the job with a lease before the call.',
    };
  }
  const between = events.filter(({ atMs }) => paid.arrivedMs <= atMs && atMs <= again.arrivedMs);
  const kill = between.find(({ kind }) => kind === 'kill');
  if (kill) {
    return {
      causeId: 'key-in-memory',
      cause: `After ${kill.signal}, the next process sent it under new identifiers.`,
      fix: `A key or an id must not change with a restart, as one does that is made in memory, or from the time or a stored result. ${DERIVE_THE_KEY}`,
    };
  }
  if (gotResult(paid) || between.some(({ kind }) => ['start', 'recover', 'failure-ended'].includes(kind))) {
    return {
      causeId: 'given-out-again',
      cause: `The work was run or given out again${gotResult(paid) ? ' after it had its result' : ''}, and got new identifiers.`,
      fix: `A job that comes back must bring its key. ${DERIVE_THE_KEY}`,
    };
  }
  return {
    causeId: 'new-key-on-retry',
    cause: 'The first answer was lost, and the retry had new identifiers.',
    fix: 'Make the key once, outside every retry loop and interceptor, and keep it through outer retries too.',
  };
}
