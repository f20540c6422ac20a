import { InputError } from '../../input/input-error.ts';
import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { counted } from '../../judge/phrases.ts';
import type { StoredResults } from '../../judge/results/stored-row.ts';
import { tieRows, withoutOwnIds } from '../../judge/results/transactions.ts';
import { RESULTS_EXAMPLE } from './read-results.ts';

/** Throws unless what `happy-path` stored can serve as a baseline. Returns notes on what it will not show. */
export function reviewBaselineResults({ rows, failure }: StoredResults, attempts: Attempt[]): string[] {
  if (!rows) throw new InputError(indented(failure ?? ''));
  const stored = tieRows(withoutOwnIds(rows, rows), attempts).filter((subject) => subject.rows.length > 0);
  const row = stored[0]?.rows[0];
  if (!row) throw new InputError(indented(`--results: ${whyNoRow(rows, attempts)}\n${RESULTS_EXAMPLE}`));

  const covered = new Set(stored.flatMap((subject) => subject.attempts));
  const unstored = attempts.filter(
    (attempt) => attempt.route === 'create' && attempt.units > 0 && !covered.has(attempt),
  );
  const first = unstored[0];
  return [
    ...(row.id === undefined && row.merchant === undefined && row.revision === undefined
      ? ["--results has no column for Noryo's id, the merchant or the revision, so it shows only which rows exist."]
      : []),
    ...(first
      ? [
          `--results shows nothing for ${counted(unstored.length, 'billed transaction')}, such as ${quoted(first.transactionId ?? first.descriptor)}. No trial will miss what happy-path does not store.`,
        ]
      : []),
  ];
}

function whyNoRow(rows: NonNullable<StoredResults['rows']>, attempts: Attempt[]): string {
  const [row, attempt] = [rows[0], attempts[0]];
  if (!row)
    return 'it printed no row after happy-path. See that it reads where the client writes, such as NORYO_SIM_STATE_DIR.';
  if (tieRows(rows, attempts).length > 0) return 'the rows of happy-path hold no id, merchant or revision.';
  const describe = ({
    transactionId,
    descriptor,
  }: Partial<Pick<Attempt, 'transactionId' | 'descriptor'>> = {}): string =>
    `transactionId ${quoted(transactionId ?? null)} and descriptor ${quoted(descriptor ?? null)}`;
  return `no row belongs to a transaction of happy-path. The first has ${describe(row)}, and the client sent ${describe(attempt)}.`;
}

function indented(text: string): string {
  return text.replaceAll('\n', '\n  ');
}
