import { groupBy, lastOf } from '../../base/common/lists.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { History } from '../history.ts';
import { merged, type Operation, scoped } from '../operations.ts';
import { gotResult, unitsOf, wasRefused, wasResultRead } from '../what-client-knew.ts';
import { exampleOf, type Row, type SameWork, type Work } from './row.ts';
import { CREATE_LIKENESSES, inputOf, refreshLikenesses, sameWork } from './same-work.ts';
import { versionsOf } from './versions.ts';

/** The baseline's rows, in its order, and then any that it lacks. */
export function foldRows(history: History, sent: Operation[], usual: Operation[]): Row[] {
  const on = (route: Attempt['route'], operations: Operation[]): Operation[] =>
    operations.filter(([first]) => first.route === route);
  // Without `--results`, assume that a killed process never read its answer. With it, the stored rows decide.
  const wasDelivered = history.killsReachCaller && !history.results ? wasResultRead : gotResult;
  const isNew = noveltyTest(history);
  const known = sameWork(
    on('create', sent).filter((operation) => !isNew(operation)),
    on('create', usual),
    CREATE_LIKENESSES,
  );
  const creates = [...known, ...sameWork(on('create', sent).filter(isNew), [], [])];
  const [sentRows, usualRows] = [
    rowsById(creates.map(({ operations }) => operations)),
    rowsById(creates.map(({ usual }) => (usual ? [usual] : []))),
  ];
  const inBaseline = new Set(usual.map(([first]) => first));
  const rowOf = (refresh: Attempt): number | undefined =>
    (inBaseline.has(refresh) ? usualRows : sentRows).get(idOf(refresh) ?? '');
  const refreshes = sameWork(on('refresh', sent), on('refresh', usual), refreshLikenesses(rowOf));
  const refreshesOf = groupBy(refreshes, (work) => String(rowOf(exampleOf(work))));

  const rows = creates.map((same, place): [Work, ...Work[]] => {
    const create = workOf(same, wasDelivered);
    if (place >= known.length) create.dueUnits = 1;
    const own = refreshesOf.get(String(place))?.map((refresh) => workOf(refresh, wasDelivered)) ?? [];
    if (own.length > 0) applyCreateToRefreshes(own, create, create.attempts.filter(wasDelivered));
    return [create, ...own];
  });
  // A report may be filtered to refreshes, and a refresh may name no transaction at all.
  const orphans = refreshesOf.get('undefined')?.map((same): [Work] => [workOf(same, wasDelivered)]) ?? [];
  return [...rows, ...orphans].map((works, place) => ({
    works,
    isNew: place >= known.length && place < creates.length,
    attempts: merged(works.map(({ attempts }) => attempts)),
    isRefused: works.some(({ state }) => state === 'refused'),
  }));
}

/** In a second import, an input that the first did not have is new work. */
function noveltyTest({ attempts, firstImportEnd }: History): (operation: Operation) => boolean {
  const isSecond = (attempts.at(-1)?.sequence ?? 0) > firstImportEnd;
  const known = new Set(isSecond ? attempts.filter(({ sequence }) => sequence <= firstImportEnd).map(inputOf) : []);
  return ([first]) => first.sequence > firstImportEnd && !known.has(inputOf(first));
}

function workOf({ usual, operations }: SameWork, wasDelivered: (attempt: Attempt) => boolean): Work {
  const attempts = merged(operations);
  const state = (): Work['state'] => {
    if (attempts.some(wasDelivered)) return 'delivered';
    if (usual && wasRefused(lastOf(usual)) && !usual.some(gotResult)) return 'unneeded';
    if (attempts.length === 0) return 'unsent';
    return wasRefused(attempts.at(-1) as Attempt) ? 'refused' : 'unconfirmed';
  };
  return { usual, operations, attempts, dueUnits: usual ? unitsOf(usual) : 0, state: state() };
}

/** What the answers to a row's create mean for its refreshes. */
function applyCreateToRefreshes(refreshes: Work[], create: Work, answers: Attempt[]): void {
  // A client may refresh only what came back a certain way: fresh, say, or partial.
  const usualKind = create.usual?.filter(gotResult).map(kindOf)[0];
  const cameAsUsual = answers.some((answer) => kindOf(answer) === usualKind);
  const extra = refreshes.find(({ usual }) => !usual);
  if (extra && create.attempts.some(wasAltered)) extra.dueUnits = 1;
  // A refresh that the client saw find too little may be made once more.
  const wasSeenToBeWeak = (operation: Operation): boolean => operation.some(wasAltered) && operation.some(gotResult);
  for (const refresh of refreshes) if (refresh.usual && refresh.operations.some(wasSeenToBeWeak)) refresh.dueUnits += 1;
  const unconfirmed = refreshes.filter(({ state }) => state === 'unconfirmed');
  for (const refresh of refreshes) if (refresh.state === 'unsent' && !cameAsUsual) refresh.state = 'unneeded';

  // A client that lost a refresh's answer can get the new result by sending the create again, which is free.
  const seen = versionsOf(unconfirmed.length > 0 ? answers : []);
  const newest = seen.toSorted((one, other) => one.revision - other.revision).at(-1);
  for (const refresh of unconfirmed) {
    const [lost] = versionsOf(refresh.attempts);
    const isSeen =
      lost && newest && newest.attempt.sequence > lost.attempt.sequence && newest.revision >= lost.revision;
    if (isSeen) refresh.state = 'delivered';
  }
}

function kindOf(answer: Attempt): string | undefined {
  return wasAltered(answer) ? 'altered' : answer.noryoDid?.outcome;
}

function wasAltered({ effects }: Attempt): boolean {
  return effects.some(({ effect }) => effect === 'altered');
}

/** Each transaction id, with the place of the row that used it. */
function rowsById(rows: Operation[][]): Map<string | null, number> {
  return new Map(rows.flatMap((operations, place) => operations.map(([first]) => [idOf(first), place] as const)));
}

function idOf(attempt: Attempt): string | null {
  return attempt.transactionId === null ? null : scoped(attempt, attempt.transactionId);
}
