import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { endedUnconfirmed, lastOf, pairsOf } from '../operations.ts';
import { subjectOf } from '../phrases.ts';
import { gotResult, unitsOf, wasRefused } from '../what-client-knew.ts';

export const possibleDuplicate = defineMistake({
  name: 'possible-duplicate',
  severity: 'warning',
  summary: 'An input is billed again after a lost result.',
  rule: contractRule('D22'),
  fix: 'If these are one transaction, keep its key through outer retries and restarts, and send its lasting id as external_transaction_id. If they are two real purchases, nothing is wrong.',
  find: ({ byInput, successors }) =>
    [...byInput.values()].flatMap((operations) => {
      if (operations.length === 1) return [];
      const billed = operations.filter((operation) => unitsOf(operation) > 0);
      // One that has a successor is known for a changed key, and one that is still awaited may yet get its result.
      const suspects = pairsOf(billed).filter(
        ([lost]) =>
          !successors.has(lost) && (endedUnconfirmed(lost) || (wasRefused(lastOf(lost)) && !lost.some(gotResult))),
      );
      const first = suspects[0]?.[0][0];
      if (!first) return [];
      const message = `${subjectOf(first)} was billed and never got its result. The same input was then billed under new identifiers.`;
      return { attempts: [...new Set(suspects.flat())].flat(), wasted: suspects.flatMap(([lost]) => lost), message };
    }),
});
