import { groupBy, pairsOf } from '../../base/common/lists.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { type History, hasRun, isWhole, mendedMs } from '../history.ts';
import { keyOf, type Operation, operationsOf } from '../operations.ts';
import { hadEveryChance, wasNotCutShort } from '../run-endings.ts';
import { gotResult, isUnconfirmed } from '../what-client-knew.ts';
import { type Callers, callersIn } from './callers.ts';
import { foldRows } from './fold-rows.ts';
import { isUndone, type Row, type Work } from './row.ts';
import { foldStored, type Stored } from './stored.ts';

/** A history, grouped by row. The five questions read it, and so does a run, to see whether the work is done. */
export interface RowRecord {
  history: History;
  operations: Operation[];
  /** The attempts under each key. */
  byKey: Map<string, Operation>;
  rows: Row[];
  works: Work[];
  /** Empty unless `--results` was read. */
  stored: Stored[];
  callers: Callers;
  /** What each row that was not refused still lacks. A row that lacks nothing is not in it. */
  lacks: Map<Row, Lack>;
  /** The client has had every chance to make good what its rows lack. */
  isFinal: boolean;
  /** No attempt is missing or still to come, and no restart came between. So a retry that has not come never will. */
  canJudgeRetries: boolean;
  /** The attempts that come straight after an answer to their row's create. */
  attemptsAfterResult: Set<Attempt>;
}

/** With neither, the stored result is older than the one that the client was given. */
interface Lack {
  /** A create or a refresh has no result. */
  isUndone: boolean;
  /** It has no stored result. */
  isMissing: boolean;
}

export function recordOf(history: History): RowRecord {
  const { attempts, baseline, results, runs } = history;
  const operations = operationsOf(attempts);
  const rows = foldRows(history, operations, operationsOf(baseline ?? []));
  const stored = results?.rows ? foldStored(rows, results) : [];
  const whole = isWhole(history);
  return {
    history,
    operations,
    byKey: groupBy(attempts, keyOf),
    rows,
    works: rows.flatMap(({ works }) => works),
    stored,
    callers: callersIn(history),
    lacks: lacksOf(rows, stored),
    isFinal: whole && hasRun(history) && runs.length > 0 && runs.every((run) => hadEveryChance(run, history)),
    canJudgeRetries: whole && runs.every((run) => !run.isSupervised && wasNotCutShort(run, history)),
    attemptsAfterResult: new Set(rows.flatMap(attemptsAfterResultIn)),
  };
}

function attemptsAfterResultIn({ attempts }: Row): Attempt[] {
  return pairsOf(attempts).flatMap(([before, next]) => (before.route === 'create' && gotResult(before) ? next : []));
}

function lacksOf(rows: Row[], stored: Stored[]): Map<Row, Lack> {
  const missing = new Set(stored.flatMap((one) => one.missing));
  const stale = new Set(stored.flatMap((one) => (one.stale ? one.rows : [])));
  const lacks = new Map<Row, Lack>();
  for (const row of rows) {
    const lack = { isUndone: row.works.some(isUndone), isMissing: missing.has(row) };
    if (!row.isRefused && (lack.isUndone || lack.isMissing || stale.has(row))) lacks.set(row, lack);
  }
  return lacks;
}

/** The rows that end with no result, after every chance. A row that holds a wrong result is reported as wrong instead. */
export function lostRows(record: RowRecord): Row[] {
  const wrong = wrongRows(record);
  const lacks = record.isFinal ? [...record.lacks] : [];
  return lacks.flatMap(([row, { isUndone, isMissing }]) => ((isUndone || isMissing) && !wrong.has(row) ? row : []));
}

export function wrongRows({ stored }: RowRecord): Set<Row> {
  return new Set(stored.flatMap(({ wrong, rows }) => (wrong ? rows : [])));
}

/** If the command stopped by itself during a lasting failure: its exit code, and the rows as it left them. */
export function stopUnderFailure({ history }: RowRecord): { exitCode: number; rows: Row[] } | null {
  const endMs = mendedMs(history);
  if (endMs === Number.POSITIVE_INFINITY || history.runs.some(({ isService }) => isService)) return null;
  const { exitCode } =
    history.events.findLast(({ kind, atMs }) => atMs <= endMs && ['start', 'exit'].includes(kind)) ?? {};
  if (exitCode === undefined) return null;
  const sent = operationsOf(history.attempts.filter(({ arrivedMs }) => arrivedMs <= endMs));
  return { exitCode, rows: foldRows(history, sent, operationsOf(history.baseline ?? [])) };
}

/** There is one attempt, it is unconfirmed, and its key never returns. */
export function wasDropped([only, retry]: readonly Attempt[], { byKey }: RowRecord): boolean {
  return only !== undefined && !retry && isUnconfirmed(only) && (byKey.get(keyOf(only) ?? '')?.at(-1) ?? only) === only;
}

/** The operations that a fault hit or, failing that, the last one: where to look for why work was left. */
export function attemptsAtFaults({ operations }: RowRecord): Attempt[] {
  const troubled = operations.filter((operation) => operation.some(({ effects }) => effects.length > 0));
  return (troubled.length > 0 ? troubled : operations.slice(-1)).flat();
}
