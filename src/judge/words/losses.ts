import { groupBy } from '../../base/common/lists.ts';
import { andList, counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { RETRY, silenceCause } from '../causes/given-up.ts';
import { KEEPS_FAILING } from '../causes/kills.ts';
import { hasEmptyEntries, lossCause, STRANDED } from '../causes/lost-rows.ts';
import { billedOrNot, describeFailure, someRows, subjectOf } from '../findings/phrases.ts';
import type { ClientRun } from '../history.ts';
import { aftermathOf } from '../questions/finished.ts';
import { lostRows } from '../rows/record.ts';
import { isUndone, type Row } from '../rows/row.ts';
import { isStranded } from '../run-endings.ts';
import { statusOf, unitsOf } from '../what-client-knew.ts';
import type { Wordings } from './wording.ts';

const LEFT_TO_A_QUEUE = 'If a queue or cron runs the command again when it fails, say so with --reruns.';
const KEEP_IT = 'When they do run out, keep the key and the body, and try again later.';
const KEEP_IT_QUEUED = 'Leave a job queued until its result is stored.';

export const LOSSES: Wordings<
  'never-retried' | 'abandoned' | 'result-missing' | 'not-recovered' | 'false-success' | 'work-skipped' | 'result-lost'
> = {
  'never-retried': {
    summary: 'An unconfirmed attempt is never retried.',
    rule: 'D21',
    fix: RETRY,
    tell({ attempts }, { record }) {
      const only = attempts[0] as Attempt;
      const { fix, ...cause } = silenceCause(attempts, record);
      const { hasReruns, runs } = record.history;
      const mayHaveQueue = !hasReruns && runs.some((run) => run.exitCode && !run.isService);
      return {
        message: `${subjectOf(only)} was not retried after ${describeFailure(only)}. ${billedOrNot(only.units)}`,
        ...cause,
        fix: [RETRY, fix, ...(mayHaveQueue ? [LEFT_TO_A_QUEUE] : [])].join(' '),
        rule: statusOf(only) === 500 || only.clientSaw?.outcome === 'gave-up' ? 'D21' : 'A17',
      };
    },
  },
  abandoned: {
    summary: 'An operation is retried, then left unconfirmed.',
    rule: 'D19',
    fix: `Allow more attempts, or longer pauses, under the same key. ${KEEP_IT}`,
    tell({ attempts }, { record }) {
      const [first, last] = [attempts[0] as Attempt, attempts.at(-1) as Attempt];
      const message = `${subjectOf(first)} was given up after ${attempts.length} attempts, the last ending in ${describeFailure(last)}. ${billedOrNot(unitsOf(attempts))}`;
      if (attempts.every(({ clientSaw }) => clientSaw?.outcome === 'gave-up')) {
        const fix = `Allow a longer timeout or more attempts, so that together they outlast a slow answer. ${KEEP_IT}`;
        return { message, causeId: 'all-timed-out', cause: 'Every attempt timed out.', fix };
      }
      const { fix, ...cause } = silenceCause(attempts, record);
      return {
        message,
        ...cause,
        fix: `${this.fix} If the client made more attempts than these, the rest were never sent. ${fix}`,
      };
    },
  },
  'result-missing': {
    summary: 'A row ends without its result.',
    rule: 'A20',
    fix: KEEP_IT_QUEUED,
    tell({ rows = [] }, { record, namesOf }) {
      const names = someRows(namesOf(rows));
      const seen = hasEmptyEntries(rows, record)
        ? `An empty result is stored for ${names}.`
        : rows.every((row) => record.lacks.get(row)?.isMissing)
          ? `No result is stored for ${names}.`
          : `The work on ${names} was never finished.`;
      const message = [seen, fateOf(rows), endingOf(record.history.runs.at(-1) as ClientRun)];
      return { message: message.filter(Boolean).join(' '), ...lossCause(rows, record) };
    },
  },
  'not-recovered': {
    summary: 'A job stays queued, or the client keeps failing.',
    rule: 'A20',
    fix: KEEP_IT_QUEUED,
    tell({ run }, { record }) {
      if (isStranded(run)) return { message: `Every row has its result. ${endingOf(run)}`, ...STRANDED };
      const { failedStarts } = aftermathOf(record.history);
      const message = `Every row has its result, yet the client exited with an error ${failedStarts} times after the trouble was over, up to the time limit.`;
      return { message, ...KEEPS_FAILING };
    },
  },
  'false-success': {
    summary: 'The client claims success with work undone.',
    rule: 'A20',
    fix: 'Exit with another code than 0 whenever a row is left without its result, so that whoever runs the command knows to run it again.',
    tell({ rows = [] }, { record, namesOf }) {
      const message = `The command exited 0 with ${counted(rows.length, 'row')} undone: ${someRows(namesOf(rows))}.`;
      if (lostRows(record).length > 0) return { message, ...lossCause(rows, record) };
      return {
        message,
        causeId: 'gave-up-quietly',
        cause: 'It gave up during the failure, and its exit code did not say so. Nothing tells you to run it again.',
      };
    },
  },
  'work-skipped': {
    summary: 'happy-path bills less than --expect-units.',
    rule: 'A20',
    fix: 'See that every row is sent, or correct --expect-units. Each create and each refresh costs a unit.',
    tell({ rows }, { record: { history } }) {
      const message = `With nothing failing, the bill came to ${counted(unitsOf(history.attempts), 'unit')}, and --expect-units is ${history.expectedUnits}.`;
      if (rows?.length === 0) return { message, causeId: 'never-sent', cause: 'The client never sent the rest.' };
      return {
        message,
        causeId: 'shared-id',
        cause: 'Noryo took several calls for one transaction.',
        fix: "Two equal purchases need two ids. Use the row's own id, never a hash of its fields, for external_transaction_id and for the key.",
      };
    },
  },
  'result-lost': {
    summary: 'Every result arrives, yet the client fails.',
    rule: 'D21',
    fix: "Take a replayed or deduplicated answer like any other, and forget an earlier attempt's error once a retry succeeds. The command's output may say what it tripped on.",
    tell: ({ run }) => ({ message: `Every operation got its result, yet the command exited ${run.exitCode}.` }),
  },
};

/** How far the rows had got, as in `1 was answered, and 2 were never sent.` */
function fateOf(rows: readonly Row[]): string {
  const fate = ({ works }: Row): string => {
    if (works[0].state === 'unsent') return 'never sent';
    if (isUndone(works[0])) return 'sent and never finished';
    return works.some(isUndone) ? 'left with a refresh undone' : 'answered';
  };
  const groups = [...groupBy(rows, fate)];
  const countOf = (count: number): string => (groups.length > 1 ? String(count) : count > 1 ? 'They' : 'It');
  return `${andList(groups.map(([what, { length }]) => `${countOf(length)} ${length > 1 ? 'were' : 'was'} ${what}`))}.`;
}

/** What shows that the work will not be done any more. */
function endingOf(run: ClientRun): string {
  const { pending, stoppedBy, durationMs, fruitlessRecoveries } = run;
  if (isStranded(run))
    return `--recover ran ${fruitlessRecoveries} times with no progress, and --pending still counted ${counted(pending ?? 0, 'job')}.`;
  if (pending === 0) return 'No job was pending any more.';
  return stoppedBy === 'time-limit' ? `The client had ${formatDuration(durationMs)}, and may only be late.` : '';
}
