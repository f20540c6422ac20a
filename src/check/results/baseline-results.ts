import { InputError } from '../../base/input/input-error.ts';
import { quoted } from '../../base/input/printable.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import type { StoredRow } from '../../judge/rows/stored-row.ts';
import { shapeNotes } from '../../judge/words/shape.ts';
import { quoting } from '../../simulator/journal/printed.ts';

/** Throws if `--results` shows nothing of what `happy-path` stored, since it then cannot serve as a baseline. */
export function requireStoredRows(record: RowRecord): void {
  const { results } = record.history;
  if (!results || record.stored.some(({ entries }) => entries.length > 0)) return;
  if (results.failure) throw new InputError(results.failure);
  const storedNothing = results.rows?.length === 0 || record.stored.some(({ empty }) => empty.length > 0);
  const sentences = [`--results: ${whyNoRow(record)}`, ...shapeNotes(record.history, storedNothing)];
  throw new InputError(
    quoting(
      sentences.join('\n'),
      results.rows?.slice(0, 1).map((row) => `a row that was read as ${namesOf(row)}`) ?? [],
    ),
  );
}

function whyNoRow({ stored, history: { results, attempts } }: RowRecord): string {
  if (!results?.rows?.length)
    return 'it printed no row after happy-path. See that it reads where the client writes, such as NORYO_SIM_STATE_DIR.';
  if (stored.some(({ empty }) => empty.length > 0)) return 'the rows of happy-path hold no id, merchant or revision.';
  if (attempts.every(({ transactionId }) => transactionId === null))
    return 'the client sends no external_transaction_id, so its rows are known only by their descriptors. Have it send that id, or print a descriptor column.';
  return `no row belongs to a transaction of happy-path, in which the client sent ${namesOf(attempts[0])}. Print the id that it sends as external_transaction_id, or else a descriptor column.`;
}

function namesOf({ transactionId = null, descriptor = null }: StoredRow = {}): string {
  return `transactionId ${quoted(transactionId)} and descriptor ${quoted(descriptor)}`;
}
