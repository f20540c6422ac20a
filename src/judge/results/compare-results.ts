import { canonicalDescriptor } from '../../contract/canonical-form.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { groupBy, lastOf } from '../operations.ts';
import type { StoredResults, StoredRow } from './stored-row.ts';
import { latestGiven, type Subject, tieRows, type Version, withoutOwnIds } from './transactions.ts';

/** How what the client stored differs from what Noryo gave it, and from what it stores when nothing fails. */
export interface ResultComparison {
  wrong: { subject: Subject; row: StoredRow; mistakenFor?: Version }[];
  stale: { subject: Subject; held: number; given: number }[];
  /** `attempts` are this trial's, and none if it was never sent. */
  missing: { usual: Subject; attempts: Attempt[] }[];
  duplicated: { subject: Subject; count: number; usualCount: number }[];
}

interface Given {
  attempts: Attempt[];
  baseline: Attempt[] | null;
  results: StoredResults | null;
}

export function compareResults({ attempts, baseline, results }: Given): ResultComparison {
  const comparison: ResultComparison = { wrong: [], stale: [], missing: [], duplicated: [] };
  if (!results?.rows) return comparison;
  const usualRows = results.usualRows ?? results.rows;
  const subjects = tieRows(withoutOwnIds(results.rows, usualRows), attempts);
  for (const subject of subjects) checkRows(subject, comparison);
  if (baseline)
    countRows(subjects, tieRows(withoutOwnIds(usualRows, usualRows), baseline), { attempts, baseline }, comparison);
  return comparison;
}

/** `behind` lacks only answers that were never stored, which a job that is given out again would put right. */
export type ResultsState = 'sound' | 'behind' | 'unsound';

/** How far a service has got with storing its results. With none to read, they are sound. */
export function stateOfResults(given: Given): ResultsState {
  if (!given.results) return 'sound';
  const { wrong, stale, missing } = compareResults(given);
  const wasOverwritten = stale.some(({ subject }) => lastOf(subject.attempts).route === 'create');
  if (given.results.rows === null || wrong.length > 0 || wasOverwritten) return 'unsound';
  return stale.length + missing.length > 0 ? 'behind' : 'sound';
}

function checkRows(subject: Subject, { wrong, stale }: ResultComparison): void {
  const newestFirst = subject.versions.toSorted((one, other) => other.revision - one.revision);
  const byId = groupBy(newestFirst, ({ id }) => id);
  const held: Version[] = [];
  for (const row of subject.rows) {
    const alike = (row.id ? (byId.get(row.id) ?? []) : newestFirst).filter((version) => agrees(row, version));
    const version = alike.find(({ isResult }) => isResult);
    if (version) held.push(version);
    else wrong.push({ subject, row, mistakenFor: alike[0] });
  }
  const latest = latestGiven(subject);
  const least = [...latest.values()].reduce((min, revision) => Math.min(min, revision), Number.POSITIVE_INFINITY);
  // A table that keeps a row for each revision is stale only if its newest is.
  const tiedToOne = subject.isById || subject.rows.every(({ id }) => id);
  for (const same of groupBy(held, ({ id }) => (tiedToOne ? id : '')).values()) {
    const newest = same.reduce((most, { revision }) => Math.max(most, revision), 0);
    const given = tiedToOne ? (latest.get(same[0].id) ?? 0) : least;
    if (newest < given && latest.size > 0) stale.push({ subject, held: newest, given });
  }
}

/** A name's case and spacing are the client's to tidy. An id or a revision that it did not keep is no error. */
function agrees({ merchant, revision }: StoredRow, version: Version): boolean {
  if (revision && Number(revision) !== version.revision) return false;
  return merchant === undefined || canonicalDescriptor(merchant ?? '') === canonicalDescriptor(version.merchant ?? '');
}

function countRows(
  subjects: Subject[],
  usualSubjects: Subject[],
  { attempts, baseline }: { attempts: Attempt[]; baseline: Attempt[] },
  { missing, duplicated }: ResultComparison,
): void {
  // Ids that are made anew on each run cannot be compared between trials, but descriptors still can.
  const usualIds = new Set(baseline.map(({ transactionId }) => transactionId));
  const areIdsSteady = attempts.every(({ transactionId }) => usualIds.has(transactionId));
  const descriptorOf = ({ descriptor }: Attempt): string => `descriptor ${canonicalDescriptor(descriptor ?? '')}`;
  const idOf = ({ transactionId }: Attempt): string => `id ${transactionId}`;
  const nameOf = ({ attempts: [first], isById }: Subject): string =>
    (isById && areIdsSteady ? idOf : descriptorOf)(first);
  const sent = new Map([...groupBy(attempts, idOf), ...groupBy(attempts, descriptorOf)]);
  const [now, usual] = [groupBy(subjects, nameOf), groupBy(usualSubjects, nameOf)];
  // Where even the descriptors differ from run to run, only the number of results can be compared.
  const usuallySent = new Set([...baseline.map(idOf), ...baseline.map(descriptorOf)]);
  let unusual = resultCount([...now].flatMap(([name, same]) => (usuallySent.has(name) ? [] : same)));

  for (const [name, usualSame] of usual) {
    const same = now.get(name) ?? [];
    const [count, usualCount] = [rowCount(same), rowCount(usualSame)];
    if (same[0] && usualCount > 0 && count > usualCount) duplicated.push({ subject: same[0], count, usualCount });
    const lacking = Math.max(0, resultCount(usualSame) - count);
    const madeUp = Math.min(lacking, unusual);
    unusual -= madeUp;
    if (lacking > madeUp) missing.push({ usual: usualSame[0], attempts: sent.get(name) ?? [] });
  }
}

function rowCount(subjects: Subject[]): number {
  return subjects.reduce((sum, { rows }) => sum + rows.length, 0);
}

/** A row for each enrichment is enough, however many the client keeps for each. */
function resultCount(subjects: Subject[]): number {
  const enrichments = ({ versions }: Subject): number => new Set(versions.map(({ id }) => id)).size;
  return subjects.reduce((sum, subject) => sum + Math.min(subject.rows.length, enrichments(subject)), 0);
}
