import type { StoreFailure } from '../../simulator/journal/timeline.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import type { Advice } from '../words/wording.ts';
import { WITH_ITS_RESULT } from './kills.ts';

const LOSSES: Record<StoreFailure, Advice> = {
  refused: {
    causeId: 'write-error-swallowed',
    cause:
      'A write failed, and its job did not come back. An error that is only logged would do that, as would a job that is acknowledged before its write, or whatever happens.',
    fix: `Let a failed write fail the job, or write again on a new connection, and ${WITH_ITS_RESULT}.`,
  },
  unconfirmed: {
    causeId: 'lost-with-its-answer',
    cause:
      'A write was applied and its answer was lost. If it took a job, nobody has that job now. If it is run again, it may skip one.',
    fix: 'Take jobs on a lease that runs out, and make each write safe to repeat: set a cursor, and do not add to it.',
  },
  down: {
    causeId: 'lost-while-store-down',
    cause:
      'The store came back, and the work did not. Either it was dropped when its write failed, or the worker never connected again.',
    fix: `Connect again, or exit so that a supervisor restarts the worker, and ${WITH_ITS_RESULT}.`,
  },
  'down-when-submitted': {
    causeId: 'missed-notification',
    cause:
      'The work was submitted while the worker was cut off. Either it waits for a notification, which it has missed, or it never connected again.',
    fix: 'Look for waiting work after every connection, and also now and then.',
  },
  full: {
    causeId: 'write-error-swallowed',
    cause: 'A write to a file failed, and the work went on as if it had not, or what the file held was lost with it.',
    fix: `Let a failed write fail the job, and ${WITH_ITS_RESULT}. Replace a file by renaming a new one over it.`,
  },
  torn: {
    causeId: 'torn-write',
    cause:
      'A write to a file stopped after a few bytes. Either it was taken for whole, or the next one was appended to that piece.',
    fix: 'See that every byte was written. Before appending, cut the file back to its last whole record. If your own reader skips a broken line, have --results skip it too.',
  },
};

const STUCK: Advice = {
  causeId: 'stuck-after-store-failure',
  cause:
    'The jobs are still queued, and the worker no longer takes them. A loop that ended at the error would do that, as would a dead connection that is kept.',
  fix: 'After an error of the store, connect again and go on, or exit so that a supervisor restarts the worker.',
};

function failureIn({ history }: RowRecord): StoreFailure | undefined {
  return history.events.find(({ store }) => store)?.store;
}

export function afterStoreFailure(_lost: readonly Row[], record: RowRecord): Advice | null {
  const failure = failureIn(record);
  const isStillQueued = Boolean(record.history.runs.at(-1)?.pending) && failure !== 'down-when-submitted';
  return failure ? (isStillQueued ? STUCK : LOSSES[failure]) : null;
}

export function repeatedWrite(record: RowRecord): Advice | null {
  if (failureIn(record) !== 'unconfirmed') return null;
  return {
    causeId: 'commit-repeated',
    cause: 'A write was applied and its answer was lost, so it was run again.',
    fix: 'An error at a commit does not say that nothing was stored. Make the transaction safe to repeat, as with a unique key and an upsert.',
  };
}
