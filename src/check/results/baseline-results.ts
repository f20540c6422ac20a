import { shapeNotes } from '../../findings/words/shape.ts';
import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import { lineError } from '../lines/run-line.ts';
import { RESULTS_EXAMPLE } from './read-results.ts';

/** Throws if `--results` shows nothing of what `happy-path` stored, since it then cannot serve as a baseline. */
export function requireStoredRows(record: RowRecord): void {
  const { results } = record.history;
  if (!results || record.stored.some(({ entries }) => entries.length > 0)) return;
  const storedNothing = results.rows?.length === 0 || record.stored.some(({ empty }) => empty.length > 0);
  const shape = shapeNotes(record.history, storedNothing).map((note) => `\n${note}`);
  throw lineError(results.failure ?? `--results: ${whyNoRow(record)}\n${RESULTS_EXAMPLE}${shape}`);
}

function whyNoRow({ stored, history: { results, attempts } }: RowRecord): string {
  const row = results?.rows?.[0];
  if (!row)
    return 'it printed no row after happy-path. See that it reads where the client writes, such as NORYO_SIM_STATE_DIR.';
  if (stored.some(({ empty }) => empty.length > 0)) return 'the rows of happy-path hold no id, merchant or revision.';
  const describe = ({
    transactionId,
    descriptor,
  }: Partial<Pick<Attempt, 'transactionId' | 'descriptor'>> = {}): string =>
    `transactionId ${quoted(transactionId ?? null)} and descriptor ${quoted(descriptor ?? null)}`;
  return `no row belongs to a transaction of happy-path. The first has ${describe(row)}, and the client sent ${describe(attempts[0])}. Print the id that the client sends as external_transaction_id, or else a descriptor column.`;
}
