import { counted } from '../../common/phrases.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { aftermathOf } from '../../judge/questions/finished.ts';
import { gotResult, statusOf, unitsOf } from '../../judge/what-client-knew.ts';
import { formatDuration } from '../../time/duration.ts';
import { silenceCause } from '../causes/given-up.ts';
import { billedOrNot, describeFailure, someRows, subjectOf } from '../phrases.ts';
import type { Wordings } from './wording.ts';

/** The mistakes that tell of lost work. Of those in one trial, people are shown the first. */
export const LOSS_NAMES = [
  'never-retried',
  'abandoned',
  'result-missing',
  'not-recovered',
  'false-success',
  'work-skipped',
] as const;

const RETRY = 'Retry a 429, a 5xx, a timeout and a broken connection, also while reading the body.';
const LEFT_TO_A_QUEUE = 'If a queue or cron runs the command again when it fails, say so with --reruns.';
const KEEP_IT = 'When they do run out, keep the key and the body, and try again later.';
const KEEP_IT_QUEUED = 'Leave a job queued until its result is stored.';
const WAS_BLOCKED = {
  cause:
    'No retry could have helped in this trial, so it is only a warning. --suite recovery shows whether such rows are finished once the API is back.',
};

export const LOSSES: Wordings<(typeof LOSS_NAMES)[number] | 'result-lost'> = {
  'never-retried': {
    summary: 'An unconfirmed attempt is never retried.',
    rule: 'D21',
    fix: RETRY,
    tell({ attempts }, { record }) {
      const only = attempts[0] as Attempt;
      const { cause, fix } = silenceCause(attempts, record);
      const { hasReruns, runs } = record.history;
      const mayHaveQueue = !hasReruns && runs.some((run) => run.exitCode && !run.isService);
      return {
        message: `${subjectOf(only)} was not retried after ${describeFailure(only)}. ${billedOrNot(only.units)}`,
        cause,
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
        return { message, cause: 'Every attempt timed out.', fix };
      }
      const { cause, fix } = silenceCause(attempts, record);
      return {
        message,
        cause,
        fix: `${this.fix} If the client made more attempts than these, the rest were never sent. ${fix}`,
      };
    },
  },
  'result-missing': {
    summary: 'A transaction has no stored row, or an empty one.',
    rule: 'A20',
    fix: 'Store every result, a replayed or deduplicated one too, and mark the job done only together with it. Take a 2xx for a result only if it is whole, and is JSON.',
    tell({ rows }, { record, namesOf, loss }) {
      const own = rows?.[0]?.attempts ?? [];
      const fate =
        own.length === 0
          ? 'It was never sent'
          : own.some(gotResult)
            ? 'Noryo had answered it'
            : 'It never got its result';
      const sequel = record.history.afterLifting
        ? ' It was still missing once the failure was lifted, and the client had had another go.'
        : '';
      return {
        message: `No result is stored for ${someRows(namesOf(rows))}, though there is one when nothing fails. ${fate}.${sequel}`,
        ...loss(),
      };
    },
  },
  'not-recovered': {
    summary: 'The trouble is over, and work stays undone.',
    rule: 'A20',
    fix: KEEP_IT_QUEUED,
    tell({ rows = [] }, { record, namesOf, loss }) {
      const { attempts, runs, afterLifting } = record.history;
      const { stoppedBy, durationMs = 0, pending, isService } = afterLifting?.run ?? runs.at(-1) ?? {};
      const { sinceMs, failedStarts } = aftermathOf(record.history);
      const isOutOfTime = stoppedBy === 'time-limit' && !afterLifting;
      const when = isOutOfTime
        ? `At the time limit, ${formatDuration(durationMs)} into the trial,`
        : 'It had another go, and';
      const message = [
        afterLifting ? 'The failure was lifted.' : '',
        pending === 0 ? 'No job was pending any more, yet' : when,
        rows.length > 0
          ? `${counted(rows.length, 'row')} still had no result: ${someRows(namesOf(rows))}.`
          : 'it was still failing.',
        attempts.every(({ arrivedMs }) => arrivedMs <= sinceMs) ? 'No attempt came after the trouble was over.' : '',
        failedStarts > 1 ? `It had exited with an error ${failedStarts} times since.` : '',
        isService && pending === null ? 'The work may only be late.' : '',
      ];
      return { message: message.filter(Boolean).join(' '), ...loss() };
    },
  },
  'false-success': {
    summary: 'The command exits 0 without a result.',
    rule: 'D19',
    fix: 'Treat anything but a whole 2xx as no result, and exit with another code than 0 if a result is missing.',
    tell: ({ rows = [], severity }, { loss }) => ({
      message: `The command exited 0, though ${counted(rows.length, 'row')} ended unconfirmed.`,
      ...(severity === 'error' ? loss() : WAS_BLOCKED),
    }),
  },
  'work-skipped': {
    summary: 'The command exits 0 with work never sent.',
    rule: 'A20',
    fix: 'Go on with the next row after one that needed a retry: look for a break, a return or a catch outside the loop over rows. Exit with another code than 0 if rows are left. If the client remembers earlier trials, clear that with --before.',
    tell({ rows, severity }, { record, namesOf, loss }) {
      const { attempts, baseline, expectedUnits } = record.history;
      if (baseline) {
        const message = `The command exited 0, but never sent all the work of ${rows?.length} of its ${counted(record.rows.length, 'row')}: ${someRows(namesOf(rows))}.`;
        return { message, ...(severity === 'error' ? loss() : WAS_BLOCKED) };
      }
      const message = `With nothing failing, the bill came to ${counted(unitsOf(attempts), 'unit')}, and --expect-units is ${expectedUnits}.`;
      if (rows?.length === 0) {
        return {
          message,
          fix: 'See that every row is sent, or correct --expect-units. Each create and each refresh costs a unit.',
        };
      }
      return {
        message,
        cause: 'Noryo took several calls for one transaction.',
        fix: "Two equal purchases need two ids. Use the row's own id, never a hash of its fields, for external_transaction_id and for the key.",
      };
    },
  },
  'result-lost': {
    summary: 'Every result arrives, yet the command fails.',
    rule: 'D21',
    fix: "Take a replayed or deduplicated answer like any other, and forget an earlier attempt's error once a retry succeeds. The command's output may say what it tripped on.",
    tell: ({ run }) => ({ message: `Every operation got its result, yet the command exited ${run.exitCode}.` }),
  },
};
