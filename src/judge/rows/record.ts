import { groupBy } from '../../common/lists.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { type ClientRun, claimsSuccess, type History, hasRun, isWhole } from '../history.ts';
import { keyOf, type Operation, operationsOf } from '../operations.ts';
import { isLate, ranWithoutRestart, wasNotCutShort } from '../run-endings.ts';
import { gotResult, isUnconfirmed } from '../what-client-knew.ts';
import { type Callers, callersIn } from './callers.ts';
import { foldRows } from './fold-rows.ts';
import { isUndone, type Row, type Work } from './row.ts';
import { foldStored, type Stored } from './stored.ts';

/** A history, folded once. The five questions ask it, and so does whoever supervises the client. */
export interface RowRecord {
  history: History;
  operations: Operation[];
  /** The attempts under each key. */
  byKey: Map<string, Operation>;
  rows: Row[];
  works: Work[];
  /** Empty without `--results`. */
  stored: Stored[];
  callers: Callers;
  /** What each row that is not blocked still lacks. A row that lacks nothing is not in it. */
  lacks: Map<Row, Lack>;
  /** The same rows once the failure had been lifted, if it was. */
  later: RowRecord | null;
  /** A blocked row may be why the client has stopped, so what other rows lack may only be waiting. */
  mayHaveStoppedAtBlock: boolean;
  /** No attempt is missing or still to come, and no restart came between. So a retry that has not come never will. */
  canJudgeRetries: boolean;
  /** The attempts that come straight after an answer to their row's create. */
  attemptsAfterResult: Set<Attempt>;
}

export interface Lack {
  /** A create or a refresh has no result. */
  isUndone: boolean;
  /** It has no stored result. */
  isMissing: boolean;
  /** What is stored is older than what the client was given. */
  isStale: boolean;
  /** The client has had every chance to make it good. */
  isFinal: boolean;
}

export function recordOf(history: History): RowRecord {
  const { attempts, baseline, results, runs, afterLifting } = history;
  const operations = operationsOf(attempts);
  const rows = foldRows(history, operations, operationsOf(baseline ?? []));
  const stored = results ? foldStored(rows, results) : [];
  const isBlocked = baseline !== null && rows.some(({ block }) => block !== null);
  const mayHaveStoppedAtBlock = afterLifting !== null || (isBlocked && !claimsSuccess(runs.at(-1)));
  const whole = isWhole(history);
  const lacks = lacksOf(rows, stored, whole && hasRun(history) && !mayHaveStoppedAtBlock && runs.every(wasNotCutShort));
  const later = afterLifting && recordOf({ ...history, ...afterLifting, afterLifting: null });
  return {
    history,
    operations,
    byKey: groupBy(attempts, keyOf),
    rows,
    works: rows.flatMap(({ works }) => works),
    stored,
    callers: callersIn(history),
    lacks: afterLifting && later ? stillLacking(lacks, rows, later, afterLifting.run) : lacks,
    later,
    mayHaveStoppedAtBlock,
    canJudgeRetries: whole && runs.every(ranWithoutRestart),
    attemptsAfterResult: new Set(
      rows.flatMap((row) =>
        row.attempts.filter(
          (_, place) => row.attempts[place - 1]?.route === 'create' && gotResult(row.attempts[place - 1] as Attempt),
        ),
      ),
    ),
  };
}

function lacksOf(rows: Row[], stored: Stored[], isFinal: boolean): Map<Row, Lack> {
  const missing = new Set(stored.flatMap((one) => one.missing));
  const stale = new Set(stored.flatMap((one) => (one.stale ? one.rows : [])));
  const lacks = new Map<Row, Lack>();
  for (const row of rows) {
    const [isMissing, isStale] = [missing.has(row), stale.has(row)];
    const lack = { isUndone: row.works.some(isUndone), isMissing, isStale, isFinal };
    if (row.block === null && (lack.isUndone || isMissing || isStale)) lacks.set(row, lack);
  }
  return lacks;
}

/** The go that followed the lifting decides whether these rows were lost or only waiting, and nothing else. */
function stillLacking(lacks: Map<Row, Lack>, rows: Row[], later: RowRecord, run: ClientRun): Map<Row, Lack> {
  const usualOf = ({ works: [first] }: Row): Attempt | undefined => (first.usual ?? first.operations[0])?.[0];
  const laterLacks = new Map([...later.lacks].map(([row, lack]) => [usualOf(row), lack]));
  // No lifting shortens a wait that the client has been told of.
  const isFinal = !isLate(run) && (run.exitCode === 0 || !rows.some(({ block }) => block === 'postponed'));
  return new Map(
    [...lacks.keys()].flatMap((row) => {
      const lack = laterLacks.get(usualOf(row));
      return lack ? [[row, { ...lack, isFinal }]] : [];
    }),
  );
}

/** The rows that lack this, and have had every chance. */
export function rowsLeft({ lacks }: RowRecord, what: Exclude<keyof Lack, 'isFinal'>): Row[] {
  return [...lacks].flatMap(([row, lack]) => (lack.isFinal && lack[what] ? row : []));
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
