import type { Attempt } from '../../simulator/journal/attempt.ts';
import { hasReplicas } from '../../simulator/journal/timeline.ts';
import { describeFailure } from '../findings/phrases.ts';
import type { ClientRun } from '../history.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import { versionsOf } from '../rows/versions.ts';
import { isStranded } from '../run-endings.ts';
import { gotResult, wasLockedOut, wasRefused, wasToldToWaitLong } from '../what-client-knew.ts';
import type { Advice } from '../words/wording.ts';
import { afterTruncation, betweenWrites } from './crash.ts';
import { LATE_ANSWER, RETRY, silenceCause } from './given-up.ts';
import { afterAKill, WITH_ITS_RESULT } from './kills.ts';
import { afterStoreFailure } from './store.ts';

const IF_ONLY_LATE =
  'To see if the work is only late, as behind a long lease, have --pending count the jobs that are still queued, and --recover expire their leases.';

export const STRANDED: Advice = {
  causeId: 'stranded',
  cause:
    'The job is stranded: it is still queued, and nothing takes it. An entry that no consumer claims would do that, as would a lock or a delay that --recover does not end.',
  fix: 'Have a worker claim what a dead one had taken, as with XAUTOCLAIM on a Redis stream. If time alone would free the job, have --recover do the same.',
};

/** Infers why rows were lost from which they are and what came before. The first cause that fits is given. */
export function lossCause(lost: readonly Row[], record: RowRecord): Advice {
  const causes = [
    (rows: readonly Row[]) => afterEmptyRefresh(rows.flatMap(({ attempts }) => attempts)),
    afterTruncation,
    afterStoreFailure,
    skipsRepeats,
    fromTheRun,
    betweenWrites,
    afterALongWait,
    afterAKill,
    storedEmpty,
    besideARefusal,
    afterAFailure,
  ];
  const advice =
    causes.reduce<Advice | null>((found, cause) => found ?? cause(lost, record), null) ?? leftByTheLoop(lost, record);
  const { stoppedBy, pending } = record.history.runs.at(-1) ?? {};
  return stoppedBy === 'time-limit' && pending === null ? { ...advice, fix: `${advice.fix} ${IF_ONLY_LATE}` } : advice;
}

/** `--results` printed an entry for each of these rows, with nothing in it. */
export function hasEmptyEntries(lost: readonly Row[], { stored }: RowRecord): boolean {
  const empty = new Set(stored.flatMap((one) => (one.empty.length > 0 ? one.missing : [])));
  return lost.every((row) => empty.has(row));
}

/** For a row that was lost to a refresh which found less than its create had. */
export function afterEmptyRefresh(attempts: readonly Attempt[]): Advice | null {
  if (versionsOf(attempts).every(({ isResult }) => isResult)) return null;
  return {
    causeId: 'empty-refresh',
    cause: 'A refresh that found less than the create replaced its result.',
    fix: 'Store a refresh only if its status is refresh_recalculated. A partial or not_found refresh leaves the earlier result as it was.',
    rule: 'D14',
  };
}

function skipsRepeats(lost: readonly Row[]): Advice | null {
  const lastAnswers = lost.map(({ works: [create] }) => create.attempts.findLast(gotResult)?.clientSaw);
  if (!lastAnswers.every((saw) => saw?.replayed || saw?.deduplicated)) return null;
  return {
    causeId: 'replay-skipped',
    cause: 'The answer was a replay, or deduplicated, and such answers are skipped.',
    fix: `Such an answer says that Noryo has seen the call, not that you have stored it. Store it like any other, and ${WITH_ITS_RESULT}.`,
  };
}

function fromTheRun(_lost: readonly Row[], { history }: RowRecord): Advice | null {
  if (history.behindLateAnswers.length > 0) return LATE_ANSWER;
  return isStranded(history.runs.at(-1) as ClientRun) ? STRANDED : null;
}

function afterALongWait(_lost: readonly Row[], { history }: RowRecord): Advice | null {
  if (!history.attempts.some(wasToldToWaitLong)) return null;
  return {
    causeId: 'lost-in-wait',
    cause:
      'The client was told to wait for long, and was then restarted. It had dropped the work, or kept it only in memory.',
    fix: 'Leave the job queued, with the time at which it is due. A command that leaves work for later must exit with another code than 0.',
  };
}

function storedEmpty(lost: readonly Row[], record: RowRecord): Advice | null {
  if (!hasEmptyEntries(lost, record)) return null;
  return {
    causeId: 'stored-empty',
    cause:
      "The entry is empty, and is not taken up again. A circuit breaker's fallback or an error that is stored as the result would do that, as would a row that is made beforehand and then given up.",
    fix: `Store only a whole 2xx that is JSON. After anything else leave the job queued, and ${WITH_ITS_RESULT}.`,
  };
}

function besideARefusal(_lost: readonly Row[], { history }: RowRecord): Advice | null {
  if (!history.attempts.some((attempt) => wasRefused(attempt) && attempt.effects.length > 0)) return null;
  return {
    causeId: 'dropped-with-refused',
    cause: 'Another row was refused, and these were dropped along with it, or stay stuck behind it.',
    fix: 'Let each row succeed or fail by itself. Store the results of a chunk that has a bad row, or keep the whole chunk queued and exit with another code than 0.',
  };
}

function afterAFailure(lost: readonly Row[], { history: { events, rules, wasUnreachable } }: RowRecord): Advice | null {
  if (hasReplicas(events)) {
    return {
      causeId: 'left-by-both',
      cause: 'Of two copies, neither finished these rows.',
      fix: 'A copy that finds a job taken may leave it, but then the other copy must finish it. See that neither waits for the other, and that they do not both leave.',
    };
  }
  if (events.some(({ kind, process }) => kind === 'exit' && process === 'service')) {
    return {
      causeId: 'service-died',
      cause:
        'The service exited by itself and was started again. What it had taken, or kept only in memory, did not come back.',
      fix: `Do not let a failed call end the process, and ${WITH_ITS_RESULT}.`,
    };
  }
  if (wasUnreachable) {
    return {
      causeId: 'unreachable-dropped',
      cause: 'The work was given up when no connection could be made.',
      fix: 'Retry a connection that fails like one that breaks. When the attempts run out, keep the work, and exit with another code than 0.',
    };
  }
  if (!events.some(({ kind }) => kind === 'failure-ended')) return null;
  if (lost.some(({ attempts }) => attempts.some(wasLockedOut))) {
    return {
      causeId: 'dropped-at-401',
      cause: 'A 401 was taken for a refusal of the row, though it is about the credential.',
      fix: 'At a 401, keep the work: retry it later, or stop and exit with another code than 0.',
    };
  }
  if (lost.every(({ attempts }) => attempts.at(-1)?.clientSaw?.status === 429)) {
    return {
      causeId: 'dropped-at-429',
      cause: 'The row was given up when its 429s outlasted the retries.',
      fix: 'When the retries run out on a 429, keep the work, as after a 5xx.',
    };
  }
  const isAboutOneRow = rules.some(({ match }) => match?.transactionId ?? match?.descriptor);
  if (isAboutOneRow && lost.every(({ attempts }) => attempts.length > 0)) {
    return {
      causeId: 'left-behind',
      cause:
        'One row failed while the others succeeded, and it was not taken up again. A batch that is filed as complete would do that, as would a cursor that later rows move on, or a row that is set aside when its retries run out.',
      fix: 'Count a batch as done, or move a cursor past a row, only when every row has its result. A 5xx never makes a row a bad one.',
    };
  }
  if (lost.some(({ attempts }) => attempts.length === 0)) {
    return {
      causeId: 'not-resumed',
      cause:
        'The API came back, and rows that had never been tried were still not sent. A circuit breaker that stays open would do that, as would a batch that is dropped whole, or a cursor that runs ahead.',
      fix: `Let a call through again after a while, and ${WITH_ITS_RESULT}.`,
    };
  }
  return {
    causeId: 'dropped-in-outage',
    cause:
      'The API came back, and these rows were not taken up again. They were dropped when retries ran out, or lie among dead letters that nothing redrives.',
    fix: `Leave a job queued when its retries run out, and ${WITH_ITS_RESULT}.`,
  };
}

/** No fault lasted, and no process was disturbed. */
function leftByTheLoop(lost: readonly Row[], record: RowRecord): Advice {
  const works = lost.flatMap((row) => row.works);
  const { attempts } = works.find(({ state }) => state === 'unconfirmed') ?? {};
  if (attempts) {
    const { fix, ...cause } = silenceCause(attempts, record);
    const what =
      attempts.length > 1 ? `given up after ${attempts.length} attempts, the last ending in` : 'not retried after';
    return {
      causeId: cause.causeId ?? (attempts.length > 1 ? 'retries-ran-out' : 'not-retried'),
      cause: cause.cause ?? `A call was ${what} ${describeFailure(attempts.at(-1) as Attempt)}.`,
      fix: `${RETRY} ${fix} When the attempts run out, keep the work, and have a command exit with another code than 0.`,
    };
  }
  if (works.some(({ state }) => state === 'unsent')) {
    return {
      causeId: 'never-sent',
      cause: 'The work was never sent.',
      fix: 'Go on with the next row after one that needed a retry: look for a break, a return or a catch outside the loop over rows. If the client remembers earlier trials, clear that with --before.',
    };
  }
  return {
    causeId: 'answer-not-stored',
    cause: 'The answer was sent, and not stored. An error that is swallowed while reading or writing it would do that.',
    fix: `Store every result, one that took a retry too, and ${WITH_ITS_RESULT}.`,
  };
}
