import { quoted } from '../../input/printable.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { groupBy } from '../operations.ts';
import { afterEmptyRefresh, rowName } from '../results/result-advice.ts';
import type { StoredRow } from '../results/stored-row.ts';
import { type Version, versionOf } from '../results/transactions.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

const MIXED_UP =
  'Keep each answer with the request that it answers. Concurrent answers arrive in any order, so never pair them with rows by position.';
const NEVER_GIVEN =
  'Store only a whole 200 that is JSON and has an id. After an error, leave the row empty and the job queued.';

export const resultWrong = defineMistake({
  name: 'result-wrong',
  severity: 'error',
  summary: 'A stored row holds what Noryo never gave for it.',
  rule: contractRule('A20'),
  fix: `Store the id, the merchant and the revision as Noryo gave them. ${NEVER_GIVEN} If rows outlive a trial, clear them with --before.`,
  find({ stored, attempts }: TrialEvidence): Occurrence[] {
    const everyVersion = stored.wrong.length > 0 ? attempts.flatMap(versionOf) : [];
    const [byId, byMerchant] = [
      groupBy(everyVersion, ({ id }) => id),
      groupBy(everyVersion, ({ merchant }) => merchant),
    ];
    return [...groupBy(stored.wrong, ({ subject }) => subject.attempts[0].requestId).values()].map(([first]) => {
      const { subject, row, mistakenFor } = first;
      const right = subject.versions.findLast(({ isResult }) => isResult);
      const isOwn = ({ id }: Version): boolean => subject.versions.some((own) => own.id === id);
      const sources = [
        byId.get(row.id ?? ''),
        row.merchant === right?.merchant ? [] : byMerchant.get(row.merchant ?? ''),
      ];
      const other = sources.flatMap((versions) => versions?.[0] ?? []).find((version) => !isOwn(version));
      const whose = other
        ? ` That is the result of ${quoted(other.attempt.transactionId ?? other.attempt.descriptor)}.`
        : '';
      const gave = right ? `Noryo gave ${describe(row, right)}` : 'Noryo gave it no result';
      const emptied = (mistakenFor || !row.merchant) && afterEmptyRefresh(subject.attempts);
      return {
        attempts: [...subject.attempts, ...(other ? [other.attempt] : [])],
        wasted: subject.attempts,
        message: `The row for ${rowName(subject)} holds ${describe(row, row)}, but ${gave}.${whose}`,
        ...(emptied || (other ? { fix: MIXED_UP } : right ? {} : { fix: NEVER_GIVEN })),
      };
    });
  },
});

/** A result, by the columns that the row has. */
function describe(row: StoredRow, { id, merchant, revision }: StoredRow | Version): string {
  return [
    ...(row.merchant === undefined ? [] : [merchant ? quoted(merchant) : 'no merchant']),
    ...(row.revision ? [`revision ${quoted(Number(revision) || revision)}`] : []),
    ...(row.id ? [`id ${quoted(id)}`] : []),
  ].join(', ');
}
