import { canonicalDescriptor } from '../../contract/canonical-form.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { groupBy } from '../operations.ts';
import { gotResult } from '../what-client-knew.ts';
import type { StoredRow } from './stored-row.ts';

/** A result as Noryo gave it. */
export interface Version {
  id: string;
  revision: number;
  merchant: string | null;
  /** False for a refresh that was `partial` or `not_found`, and so left the transaction's result as it was. */
  isResult: boolean;
  attempt: Attempt;
}

/** What a row can be tied to: one transaction by its id, or all that share a descriptor. */
export interface Subject {
  attempts: [Attempt, ...Attempt[]];
  isById: boolean;
  versions: Version[];
  /** The rows that hold something. */
  rows: StoredRow[];
  emptyRows: StoredRow[];
}

/** Ties each row to its transaction, and gives those that have a row. Rows about anything else are left out. */
export function tieRows(rows: readonly StoredRow[], attempts: readonly Attempt[]): Subject[] {
  const byId = groupBy(attempts, ({ transactionId }) => transactionId);
  const byDescriptor = groupBy(attempts, ({ descriptor }) => descriptor && canonicalDescriptor(descriptor));
  const subjects = new Map<Attempt[], Subject>();
  for (const row of rows) {
    const id = row.transactionId ?? '';
    // An aligned table pads its cells.
    const ownAttempts = byId.get(id) ?? byId.get(id.trim());
    const tied = ownAttempts ?? byDescriptor.get(canonicalDescriptor(row.descriptor ?? ''));
    if (!tied) continue;
    const subject = subjects.get(tied) ?? {
      attempts: tied,
      isById: tied === ownAttempts,
      versions: tied.flatMap(versionOf),
      rows: [],
      emptyRows: [],
    };
    subjects.set(tied, subject);
    (isEmpty(row, subject) ? subject.emptyRows : subject.rows).push(row);
  }
  return [...subjects.values()];
}

/** `SELECT *` brings the client's own `id`, which is no result. Ours all have a prefix. */
export function withoutOwnIds(rows: readonly StoredRow[], usualRows: readonly StoredRow[]): readonly StoredRow[] {
  const areOurs = usualRows.some(({ id }) => /^(enr|req)_/.test(id ?? ''));
  return areOurs ? rows : rows.map((row) => ({ ...row, id: undefined }));
}

/** The latest revision of each enrichment that reached the client in a whole answer. */
export function latestGiven({ versions }: Subject): Map<string, number> {
  const latest = new Map<string, number>();
  for (const { id, revision, attempt } of versions) {
    if (gotResult(attempt)) latest.set(id, Math.max(revision, latest.get(id) ?? 0));
  }
  return latest;
}

export function versionOf(attempt: Attempt): Version[] {
  if (!attempt.noryoDid?.response) return [];
  const { id, revision, merchant, status } = JSON.parse(attempt.noryoDid.response);
  const isResult = attempt.route === 'create' || status === 'refresh_recalculated';
  return [{ id, revision, merchant: merchant?.name ?? null, isResult, attempt }];
}

/** A job that is still pending may have a default revision, so a revision alone is no result until Noryo has given it. */
function isEmpty({ id, merchant, revision }: StoredRow, { versions }: Subject): boolean {
  if (id === undefined && merchant === undefined) return revision !== undefined && !Number(revision);
  return !id && !merchant && !(Number(revision) && versions.some(({ isResult }) => !isResult));
}
