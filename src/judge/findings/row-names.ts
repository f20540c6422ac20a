import { groupBy } from '../../base/common/lists.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { RowRecord } from '../rows/record.ts';
import { exampleOf, type Row } from '../rows/row.ts';

/** What the user calls each row. Rows that would share a name are numbered, as in `LIDL #2`. */
export function rowNames({ rows }: RowRecord): Map<Row, string> {
  const sent = rows.filter(({ attempts }) => attempts.length > 0);
  const areIdsLasting = sent.every((row) => lastingIdOf(row) !== null);
  const nameOf = (row: Row): string => {
    const id = row.attempts.length > 0 || areIdsLasting ? lastingIdOf(row) : null;
    return id ?? exampleOf(row.works[0]).descriptor ?? 'unreadable';
  };
  const named = [...groupBy(rows, nameOf)].flatMap(([name, alike]) =>
    alike.map((row, place) => [row, alike.length > 1 ? `${name} #${place + 1}` : name] as const),
  );
  return new Map(named);
}

/** An id that changes from one operation or run to the next was made up for the call, and would mean nothing to the user. */
function lastingIdOf({ works: [{ usual, operations }] }: Row): string | null {
  const firsts: Attempt[] = [...(usual ? [usual] : []), ...operations].map(([first]) => first);
  const ids = new Set(firsts.map(({ transactionId }) => transactionId));
  return ids.size === 1 ? ([...ids][0] ?? null) : null;
}
