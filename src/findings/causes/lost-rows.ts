import type { Attempt } from '../../journal/attempt.ts';
import type { TimelineEvent } from '../../journal/timeline.ts';
import { hasReplicas } from '../../journal/timeline.ts';
import { aftermathOf } from '../../judge/questions/finished.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import { isUndone, type Row, type Work } from '../../judge/rows/row.ts';
import { versionsOf } from '../../judge/rows/versions.ts';
import { endedMs, gotResult } from '../../judge/what-client-knew.ts';
import type { Advice } from '../words/wording.ts';
import { afterTruncation, betweenWrites } from './crash.ts';

const WITH_ITS_RESULT = 'mark a job done only together with its result';
const NO_LASTING_LOCK =
  'Claim work with a lease that runs out, or a lock that dies with its process: a lock file or a "running" mark outlives a kill.';
const IF_ONLY_LATE =
  'To see if the work is only late, as behind a long lease, have --pending count the jobs that are still queued, and --recover expire their leases.';
const WAIT_FOR_LEASES = 'Wait for a lease that is still running, or exit with another code than 0.';

/** Which rows were lost, and after what, says why. The first cause that fits is given. */
export function lossCause(record: RowRecord): Advice {
  const lost = [...record.lacks].flatMap(([row, { isUndone, isMissing }]) => (isUndone || isMissing ? row : []));
  const causes = [
    afterEmptyRefreshOf,
    afterTruncation,
    skipsRepeats,
    betweenWrites,
    besideABlock,
    afterAKill,
    afterAFailure,
  ];
  const advice = causes.reduce<Advice | null>((found, cause) => found ?? cause(lost, record), null) ?? {};
  const { runs, afterLifting } = record.history;
  const { stoppedBy, pending } = afterLifting?.run ?? runs.at(-1) ?? {};
  const mayBeLate = stoppedBy === 'time-limit' && pending === null;
  return mayBeLate ? { ...advice, fix: `${advice.fix ?? `Always ${WITH_ITS_RESULT}.`} ${IF_ONLY_LATE}` } : advice;
}

/** For a row that was lost to a refresh which found less than its create had. */
export function afterEmptyRefresh(attempts: readonly Attempt[]): Advice | null {
  if (versionsOf(attempts).every(({ isResult }) => isResult)) return null;
  return {
    cause: 'A refresh that found less than the create replaced its result.',
    fix: 'Store a refresh only if its status is refresh_recalculated. A partial or not_found refresh leaves the earlier result as it was.',
    rule: 'D14',
  };
}

function afterEmptyRefreshOf(lost: Row[]): Advice | null {
  return afterEmptyRefresh(lost.flatMap(({ attempts }) => attempts));
}

function skipsRepeats(lost: Row[]): Advice | null {
  const lastAnswers = lost.map(({ works: [create] }) => create.attempts.findLast(gotResult)?.clientSaw);
  if (lost.length === 0 || !lastAnswers.every((saw) => saw?.replayed || saw?.deduplicated)) return null;
  return {
    cause: 'The answer was a replay, or deduplicated, and such answers are skipped.',
    fix: `Such an answer says that Noryo has seen the call, not that you have stored it. Store it like any other, and ${WITH_ITS_RESULT}.`,
  };
}

function besideABlock(_lost: Row[], { rows }: RowRecord): Advice | null {
  if (rows.every(({ block }) => block === null)) return null;
  return {
    cause: 'Another row was refused or kept failing, and these were dropped along with it.',
    fix: 'Let each row succeed or fail by itself. Store the results of a chunk that has a bad row, or keep the whole chunk queued and exit with another code than 0.',
  };
}

function afterAKill(lost: Row[], record: RowRecord): Advice | null {
  const { attempts, events } = record.history;
  const kills = events.filter(({ kind }) => kind === 'kill');
  if (kills.length === 0) return null;
  const { sinceMs, failedStarts } = aftermathOf(record.history);
  const sentNothing = attempts.every(({ arrivedMs }) => arrivedMs <= sinceMs);
  if (failedStarts > 1) {
    const cause = 'After the kill it kept exiting with an error: what the dead process left behind is in its way.';
    return { cause, fix: `${NO_LASTING_LOCK} Replace a state file by renaming a new one over it.` };
  }
  if (kills.some(({ isAlone }) => isAlone)) {
    return {
      cause: 'A child died, and its job was acknowledged or forgotten by the process that lived on.',
      fix: 'When a child dies, give its job out again. Acknowledge a job only once its result is stored.',
    };
  }
  const timesStruck = ({ attempts }: Work): number =>
    kills.filter((kill) => attempts.some((one) => one.requestId === kill.requestId)).length;
  if (lost.length > 0 && lost.every((row) => row.works.some((work) => timesStruck(work) > 1))) {
    return {
      cause:
        'The row came back after one kill, but not after two: crashes are counted against a job, which is then dropped.',
      fix: 'Do not count a crash as a failure of the job, or allow many more. When a job is given up, say so: exit with another code than 0, or raise an alarm.',
    };
  }
  if (kills.every(({ signal }) => signal === 'SIGTERM')) {
    return {
      cause: 'The work was lost after SIGTERM. If the trials with SIGKILL pass, it is the shutdown path that loses it.',
      fix: `On shutdown, finish the job in flight or leave it queued. Never save a cursor past it, and ${WITH_ITS_RESULT}.`,
    };
  }
  const others = lost.filter((row) => !kills.some((kill) => wasInFlight(row, kill)));
  if (others.length === 0 && record.history.runs.at(-1)?.pending === 0) {
    return {
      cause: 'Only the row in flight was lost, and its job had left the queue: it was acknowledged before it was done.',
      fix: 'Acknowledge a job only once its result is stored, so that the queue gives it out again after a crash.',
    };
  }
  if (others.length === 0) {
    return {
      cause: 'Only the row in flight was lost: it was marked done too early, or its claim never ends.',
      fix: `Always ${WITH_ITS_RESULT}. ${NO_LASTING_LOCK} ${WAIT_FOR_LEASES}`,
    };
  }
  if (others.every(({ works }) => !works.some(isUndone))) {
    return {
      cause: 'Rows that were answered before the kill were lost: a cursor or checkpoint ran ahead of what was stored.',
      fix: `Save the cursor in one transaction with the rows that it covers, or after them, and ${WITH_ITS_RESULT}.`,
    };
  }
  return {
    cause: `Rows after the one in flight were lost: a cursor or checkpoint ran ahead, or the queue was only in memory.${sentNothing ? ' Or the next process found the work still taken.' : ''}`,
    fix: `Store each job before accepting it, and move a cursor only over rows that are stored.${sentNothing ? ` ${NO_LASTING_LOCK}` : ''}`,
  };
}

/** It had been sent, and either the kill struck its call or it had no answer yet. */
function wasInFlight({ attempts }: Row, kill: TimelineEvent): boolean {
  const last = attempts.findLast(({ arrivedMs }) => arrivedMs <= kill.atMs);
  return last !== undefined && (last.requestId === kill.requestId || !gotResult(last) || endedMs(last) >= kill.atMs);
}

function afterAFailure(lost: Row[], { history: { events, wasUnreachable } }: RowRecord): Advice | null {
  if (hasReplicas(events)) {
    return {
      cause: 'Of two copies, neither finished these rows.',
      fix: 'A copy that finds a job taken may leave it, but then the other copy must finish it. See that neither waits for the other, and that they do not both leave.',
    };
  }
  if (wasUnreachable) {
    return {
      cause: 'A refused connection was taken for the end of the work.',
      fix: 'Retry a refused connection like a broken one. When the attempts run out, keep the work, and exit with another code than 0.',
    };
  }
  if (!events.some(({ kind }) => kind === 'failure-ended')) return null;
  if (lost.every(({ attempts }) => attempts.length > 0)) {
    return {
      cause: 'The rows that failed during the outage were dropped when their retries ran out.',
      fix: `Leave a job queued when its retries run out, and ${WITH_ITS_RESULT}.`,
    };
  }
  return {
    cause: 'The API came back, and rows that had never been tried were still not sent.',
    fix: 'A circuit breaker must let a call through again after a while, and a cursor must not move past rows that were not stored.',
  };
}
