import type { TimelineEvent } from '../../simulator/journal/timeline.ts';
import { aftermathOf } from '../questions/finished.ts';
import type { RowRecord } from '../rows/record.ts';
import { isUndone, type Row, type Work } from '../rows/row.ts';
import { endedMs, gotResult } from '../what-client-knew.ts';
import type { Advice } from '../words/wording.ts';
import { SWEEP } from './crash.ts';

export const WITH_ITS_RESULT = 'mark a job done only together with its result';
const NO_LASTING_LOCK =
  'Claim work with a lease that runs out, or a lock that dies with its process: a lock file or a "running" mark outlives a kill.';

export const KEEPS_FAILING: Advice = {
  causeId: 'keeps-failing',
  cause:
    'It kept exiting with an error. A lock or a half-written file that the last process left would do that, as would a lease that outlasts the time limit.',
  fix: `${NO_LASTING_LOCK} Replace a state file by renaming a new one over it.`,
};

/** Why rows were lost, in a trial that killed the client. */
export function afterAKill(lost: readonly Row[], { history }: RowRecord): Advice | null {
  const kills = history.events.filter(({ kind }) => kind === 'kill');
  if (kills.length === 0) return null;
  const isShutdown = kills.every(({ signal }) => signal === 'SIGTERM');
  if (aftermathOf(history).failedStarts > 1 && !isShutdown) return KEEPS_FAILING;
  if (kills.some(({ isAlone }) => isAlone)) {
    return {
      causeId: 'child-forgotten',
      cause: 'A child died, and its job was acknowledged or forgotten by the process that lived on.',
      fix: 'When a child dies, give its job out again. Acknowledge a job only once its result is stored.',
    };
  }
  const timesStruck = ({ attempts }: Work): number =>
    kills.filter((kill) => attempts.some((one) => one.requestId === kill.requestId)).length;
  if (lost.every((row) => row.works.some((work) => timesStruck(work) > 1))) {
    return {
      causeId: 'crashes-counted',
      cause:
        'The row came back after one kill, but not after two: crashes are counted against a job, which is then dropped.',
      fix: 'Do not count a crash as a failure of the job, or allow many more. When a job is given up, say so: exit with another code than 0, or raise an alarm.',
    };
  }
  if (isShutdown) {
    return {
      causeId: 'lost-in-shutdown',
      cause:
        'The work was lost after SIGTERM. If the trials with SIGKILL pass, it is the shutdown path that loses it, as when a cancelled call is filed as a failure. If not, a lock may outlive its process.',
      fix: `On shutdown, finish the jobs in hand or leave them queued, and ${WITH_ITS_RESULT}.`,
    };
  }
  const others = lost.filter((row) => !kills.some((kill) => wasInFlight(row, kill)));
  if (others.length > 0 && others.every(({ works }) => !works.some(isUndone))) {
    return {
      causeId: 'done-before-stored',
      cause:
        'Rows that were answered before the kill were lost: they were taken or counted as done before they were stored. Results that wait in memory for a later write would do that.',
      fix: `Always ${WITH_ITS_RESULT}. Save a cursor in one transaction with the rows that it covers, or after them.`,
    };
  }
  if (history.runs.at(-1)?.pending === 0) {
    return {
      causeId: 'taken-before-done',
      cause: 'The jobs had left the queue: they were taken, or acknowledged, before they were done.',
      fix: `Acknowledge a job only once its result is stored, so that the queue gives it out again after a crash. ${SWEEP}`,
    };
  }
  return {
    causeId: 'not-given-out-again',
    cause: `${others.length > 0 ? 'Rows that had not been sent yet were lost too' : 'Only the work in flight was lost'}. Either it was taken or marked done before it was done, or the dead process's claim on it never ends.`,
    fix: `Store each job before accepting it, and ${WITH_ITS_RESULT}. ${SWEEP} ${NO_LASTING_LOCK} A command that finds a lease still running must wait, or exit with another code than 0.`,
  };
}

/** It had been sent, and either the kill struck its call or it had no answer yet. */
function wasInFlight({ attempts }: Row, kill: TimelineEvent): boolean {
  const last = attempts.findLast(({ arrivedMs }) => arrivedMs <= kill.atMs);
  return last !== undefined && (last.requestId === kill.requestId || !gotResult(last) || endedMs(last) >= kill.atMs);
}
