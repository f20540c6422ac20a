import { groupBy } from '../../base/common/lists.ts';
import { canonicalDescriptor } from '../../noryo/contract/canonical-form.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { merged } from '../operations.ts';
import { gotResult } from '../what-client-knew.ts';
import { exampleOf, type Row } from './row.ts';
import type { StoredResults, StoredRow } from './stored-row.ts';
import { type Version, versionsOf } from './versions.ts';

/** What the client stored for one row or, where it has only the descriptor to go by, for all rows that share that. */
export interface Stored {
  rows: [Row, ...Row[]];
  attempts: Attempt[];
  /** The printed entries that hold a result. */
  entries: StoredRow[];
  /** The printed entries that hold none. */
  empty: StoredRow[];
  /** How many entries hold a result when nothing fails. */
  usualCount: number;
  /** The rows that have a result when nothing fails, and have none here. */
  missing: Row[];
  wrong: Wrong | undefined;
  stale: Stale | undefined;
}

/** An entry that holds what Noryo never gave as the result. */
export interface Wrong {
  entry: StoredRow;
  /** The `partial` or `not_found` refresh that it holds, if it holds one. */
  mistakenFor: Version | undefined;
}

export interface Stale {
  held: number;
  given: number;
}

type AttemptsOf = (row: Row) => Attempt[];
const sentIn: AttemptsOf = ({ attempts }) => attempts;

/** Ties each printed entry to its row. Entries about anything else are left out. */
export function foldStored(rows: Row[], results: StoredResults): Stored[] {
  const printed = results.rows ?? [];
  const usualPrinted = results.usualRows ?? printed;
  const usualIn: AttemptsOf = results.usualRows ? ({ works }) => works.flatMap(({ usual }) => usual ?? []) : sentIn;
  const ids = new Set([...usualPrinted, ...printed].flatMap(({ transactionId }) => spellingsOf(transactionId)));
  const isStoredById = (row: Row): boolean =>
    [...usualIn(row), ...row.attempts].some(({ transactionId }) => transactionId !== null && ids.has(transactionId));
  const nameOf = (row: Row, place: number): string =>
    isStoredById(row) ? `row ${place}` : descriptorIn(usualIn(row)[0] ?? exampleOf(row.works[0]));
  const names = new Map(rows.map((row, place) => [row, nameOf(row, place)]));
  const now = tie(withoutOwnIds(printed, usualPrinted), names, (row) => [...usualIn(row), ...row.attempts]);
  const usual = tie(withoutOwnIds(usualPrinted, usualPrinted), names, usualIn);

  const knownCount = rows.filter(({ isNew }) => !isNew).length;
  const merchants = new Set(
    versionsOf(rows.flatMap(sentIn)).map(({ merchant }) => canonicalDescriptor(merchant ?? '')),
  );

  return [...groupBy(rows, (row) => names.get(row) as string)].map(([name, alike]) => {
    const attempts = merged(alike.map(sentIn));
    const versions = versionsOf(attempts);
    const entries = filled(now.get(name), versions);
    const isFilled = new Set(entries);
    const usualEntries = filled(usual.get(name), versionsOf(alike.flatMap(usualIn)));
    // Expect a new row to be stored as the baseline's rows are: with one entry each, or one for each answer.
    const added = usualPrinted.length < knownCount ? [] : alike.filter(({ isNew }) => isNew);
    const addedCount = usualPrinted.length > knownCount ? versionsOf(added.flatMap(sentIn)).length : added.length;
    const due = alike.filter((row) => !foundNothing(row));
    const dueCount = Math.min(resultCount(usualEntries) + added.length, due.length);
    return {
      rows: alike,
      attempts,
      entries,
      empty: now.get(name)?.filter((entry) => !isFilled.has(entry)) ?? [],
      usualCount: usualEntries.length + addedCount,
      missing: likeliestMissing(due, entries).slice(0, Math.max(0, dueCount - resultCount(entries))),
      ...compare(entries, versions, merchants),
    };
  });
}

/** Noryo answered, and had no merchant for it. A client need not store that. */
export function foundNothing({ attempts }: Row): boolean {
  const versions = versionsOf(attempts);
  return versions.length > 0 && versions.every(({ merchant }) => merchant === null);
}

/** `SELECT *` brings the client's own `id`, which is no result. Ours all have a prefix. */
export function withoutOwnIds(entries: readonly StoredRow[], usual: readonly StoredRow[]): readonly StoredRow[] {
  const areOurs = usual.some(({ id }) => /^(enr|req)_/.test(id ?? ''));
  return areOurs ? entries : entries.map((entry) => ({ ...entry, id: undefined }));
}

function tie(entries: readonly StoredRow[], names: Map<Row, string>, attemptsOf: AttemptsOf): Map<string, StoredRow[]> {
  const sent = [...names].flatMap(([row, name]) => attemptsOf(row).map((attempt) => ({ attempt, name })));
  const byId = new Map(sent.map(({ attempt, name }) => [attempt.transactionId, name]));
  const byDescriptor = new Map(sent.map(({ attempt, name }) => [descriptorIn(attempt), name]));
  return groupBy(entries, (entry) => {
    const [own] = spellingsOf(entry.transactionId).flatMap((id) => byId.get(id) ?? []);
    return own ?? (entry.descriptor ? byDescriptor.get(descriptorIn(entry)) : null) ?? null;
  });
}

/** An aligned table pads its cells. */
function spellingsOf(id: string | null | undefined): string[] {
  return id ? [id, id.trim()] : [];
}

function descriptorIn({ descriptor }: Pick<StoredRow, 'descriptor'>): string {
  return `descriptor ${canonicalDescriptor(descriptor ?? '')}`;
}

/** A job that is still pending may have a default revision, so a revision alone is no result until Noryo has given it. */
function filled(entries: StoredRow[] = [], versions: Version[]): StoredRow[] {
  const hadEmptyRefresh = versions.some(({ isResult }) => !isResult);
  return entries.filter(({ id, merchant, revision }) =>
    id === undefined && merchant === undefined
      ? revision === undefined || Number(revision)
      : id || merchant || (Number(revision) && hadEmptyRefresh),
  );
}

/** A table may keep an entry for each revision of one result. */
function resultCount(entries: StoredRow[]): number {
  return new Set(entries.map((entry) => entry.id || entry)).size;
}

/** Orders look-alike rows by how likely each is the missing one: unanswered, then with no stored id, then refused. */
function likeliestMissing(rows: Row[], entries: StoredRow[]): Row[] {
  const ids = new Set(entries.map(({ id }) => id));
  const rankOf = ({ works: [create], isRefused }: Row): number =>
    4 * Number(create.state === 'delivered') +
    2 * Number(rows.length > 1 && versionsOf(create.attempts).some(({ id }) => ids.has(id))) +
    Number(!isRefused);
  const ranks = new Map(rows.map((row) => [row, rankOf(row)]));
  return rows.toSorted((one, other) => (ranks.get(one) as number) - (ranks.get(other) as number));
}

function compare(entries: StoredRow[], versions: Version[], merchants: Set<string>): Pick<Stored, 'wrong' | 'stale'> {
  const newestFirst = versions.toSorted((one, other) => other.revision - one.revision);
  const byId = groupBy(newestFirst, ({ id }) => id);
  const matched = entries.map((entry) => {
    const alike = (entry.id ? (byId.get(entry.id) ?? []) : newestFirst).filter((version) =>
      agrees(entry, version, merchants),
    );
    return { entry, mistakenFor: alike[0], held: alike.find(({ isResult }) => isResult) };
  });
  // The newest revision of each result that reached the client in a whole answer.
  const given = new Map(
    newestFirst.toReversed().flatMap(({ id, revision, attempt }) => (gotResult(attempt) ? [[id, revision]] : [])),
  );
  // An entry with no id may be any of these results. Of a table that keeps each revision, only the newest counts.
  const least = [...given.values()].reduce((min, revision) => Math.min(min, revision), Number.POSITIVE_INFINITY);
  const byResult = groupBy(matched, ({ entry, held }) => (held && given.size > 0 ? (entry.id ?? '') : null));
  const stale = [...byResult].map(([id, same]) => ({
    held: same.reduce((most, { held }) => Math.max(most, held?.revision ?? 0), 0),
    given: id ? (given.get(id) ?? 0) : least,
  }));
  return { wrong: matched.find(({ held }) => !held), stale: stale.find(({ held, given }) => held < given) };
}

/** The client may change a name's case and spacing, and need not store the id or the revision. */
function agrees({ merchant, revision }: StoredRow, version: Version, merchants: Set<string>): boolean {
  if (revision && Number(revision) !== version.revision) return false;
  const name = canonicalDescriptor(merchant ?? '');
  // Where Noryo found no merchant, the client may put a word of its own, such as "Unknown".
  const isOwnWord = version.merchant === null && version.isResult && !merchants.has(name);
  return merchant === undefined || isOwnWord || name === canonicalDescriptor(version.merchant ?? '');
}
