import { counted } from '../../base/common/phrases.ts';
import { quoted } from '../../base/input/printable.ts';
import { quoting } from '../../simulator/journal/printed.ts';
import { storedTwice } from '../causes/crash.ts';
import { LATE_ANSWER } from '../causes/given-up.ts';
import { afterEmptyRefresh } from '../causes/lost-rows.ts';
import { repeatedWrite } from '../causes/store.ts';
import { someRows } from '../findings/phrases.ts';
import type { StoredRow } from '../rows/stored-row.ts';
import { type Version, versionsOf } from '../rows/versions.ts';
import type { Wordings } from './wording.ts';

const MIXED_UP = {
  causeId: 'mixed-up',
  cause:
    "It holds another row's answer. Answers that are paired with rows by position would do that, as would a variable that several calls share.",
  fix: 'Keep each answer with the request that it answers. Concurrent answers arrive in any order, so never pair them with rows by position.',
};
const LEFT_OVER = {
  causeId: 'left-over',
  cause: "Its own call failed, and another row's answer was stored in its place.",
  fix: 'After a failed call, store nothing. Look for a variable that still holds the last answer.',
};
const SPLIT = {
  causeId: 'split-character',
  cause: 'A character was cut between two chunks of the answer, and each half was decoded by itself.',
  fix: 'Decode the whole body at once, or with a decoder that keeps its state between chunks.',
};
const UNFENCED = {
  causeId: 'unfenced-write',
  cause: 'A copy woke after its job had been taken over, and wrote its older result over the newer one.',
  fix: 'Fence the write: store a result only if its revision is higher than the stored one, or only while the lease is still your own.',
};
const NEVER_GIVEN =
  'Store only a whole 2xx that is JSON and has an id. After an error, leave the row empty and the job queued.';

export const RESULTS: Wordings<
  'result-wrong' | 'result-stale' | 'result-duplicated' | 'assertion-failed' | 'results-incomplete'
> = {
  'result-wrong': {
    summary: 'A stored row holds what Noryo never gave for it.',
    rule: 'A20',
    fix: `Store the id, the merchant and the revision as Noryo gave them. ${NEVER_GIVEN} If rows outlive a trial, clear them with --before.`,
    tell({ attempts, rows, wrong: { entry, mistakenFor } }, { record, namesOf, everyVersion }) {
      const own = versionsOf(attempts);
      const right = own.findLast(({ isResult }) => isResult);
      const { byId, byMerchant } = everyVersion();
      const sources = [
        byId.get(entry.id ?? ''),
        entry.merchant === right?.merchant ? [] : byMerchant.get(entry.merchant ?? ''),
      ];
      const other = sources
        .flatMap((versions) => versions?.[0] ?? [])
        .find(({ id }) => !own.some((one) => one.id === id));
      const whose = other ? ` It is that of ${quoted(other.attempt.transactionId ?? other.attempt.descriptor)}.` : '';
      const gave = right ? `Noryo gave ${describe(entry, right)}` : 'Noryo gave it none';
      const emptied = (mistakenFor || !entry.merchant) && afterEmptyRefresh(attempts);
      return {
        message: `The row for ${someRows(namesOf(rows))} holds a wrong result.${whose} ${gave}.`,
        ...(emptied ||
          (entry.merchant?.includes('\ufffd') && SPLIT) ||
          (other && record.history.behindLateAnswers.length > 0 && LATE_ANSWER) ||
          (other ? (right ? MIXED_UP : LEFT_OVER) : right ? {} : { fix: NEVER_GIVEN })),
      };
    },
  },
  'result-stale': {
    summary: 'A stored row is older than what the client was given.',
    rule: 'A13',
    fix: 'Store each refresh, and write a result only if its revision is higher than the stored one. A create that is sent again under its key replays its first answer, however many refreshes came since.',
    tell({ rows, stale: { held, given } }, { namesOf, record }) {
      const message = `The row for ${someRows(namesOf(rows))} holds revision ${held}, though the client was given revision ${given}.`;
      return record.history.events.some(({ kind }) => kind === 'pause') ? { message, ...UNFENCED } : { message };
    },
  },
  'result-duplicated': {
    summary: 'A transaction is stored more often than when nothing fails.',
    rule: 'A20',
    fix: 'Store by the transaction id, with a unique index and an upsert, so that a job which runs twice leaves one row.',
    tell: ({ rows, count, usualCount }, { namesOf, record }) => ({
      ...(repeatedWrite(record) ?? storedTwice(record)),
      message: `There are ${count} rows for ${someRows(namesOf(rows))}, against ${usualCount} when nothing fails.`,
    }),
  },
  'assertion-failed': {
    summary: 'One of your own --assert lines fails.',
    rule: 'A20',
    fix: 'The timeline shows what this trial did. See that each effect of a job is safe to repeat, and is made again if a crash cut it short.',
    tell: ({ assertion: { number, exitCode, printed } }, { record }) => ({
      message: quoting(`Your --assert line number ${number} exited ${exitCode}.`, printed),
      ...(!record.history.baseline && {
        fix: 'Nothing had failed, so either the line is wrong or the client never keeps this invariant. Try the line by itself.',
      }),
    }),
  },
  'results-incomplete': {
    summary: 'The results show too little to judge what is stored.',
    rule: 'A20',
    fix: 'Have --results print a row for each transaction. If the client really stores nothing for these, accept that with --allow results-incomplete.',
    tell({ rows = [] }, { namesOf }) {
      if (rows.length > 0) {
        return {
          message: `--results shows nothing for ${counted(rows.length, 'billed transaction')}: ${someRows(namesOf(rows))}. No trial will miss what happy-path does not store.`,
        };
      }
      return {
        message:
          "--results has no column for Noryo's id, the merchant or the revision, so it shows only which rows exist.",
        fix: 'Name at least one column id, merchant or revision, as in: SELECT merchant_name AS merchant. If the client stores none of them, accept that with --allow results-incomplete.',
      };
    },
  },
};

/** A result, by the columns that the entry has. */
function describe(entry: StoredRow, { id, merchant, revision }: Version): string {
  return [
    ...(entry.merchant === undefined ? [] : [merchant ? quoted(merchant) : 'no merchant']),
    ...(entry.revision ? [`revision ${revision}`] : []),
    ...(entry.id ? [`id ${quoted(id)}`] : []),
  ].join(', ');
}
