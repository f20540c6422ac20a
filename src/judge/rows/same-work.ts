// What "the same work" means. Nothing else decides it.
import { groupBy, lastOf } from '../../base/common/lists.ts';
import { canonicalDescriptor } from '../../noryo/contract/canonical-form.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { endedUnconfirmed, type Operation, scoped } from '../operations.ts';
import { endedMs, gotResult, unitsOf, wasRefused, wasResultRead } from '../what-client-knew.ts';
import type { SameWork } from './row.ts';

/** Names an attempt's work, or is null if it cannot. Equal names in two trials stand for the same work. */
export type Likeness = (attempt: Attempt) => string | null;

/** Equal for attempts of one trial that ask for the same thing, whatever their identifiers. */
export const inputOf: Likeness = (attempt) => {
  const input = attempt.route === 'refresh' ? attempt.enrichmentId : attempt.inputHash;
  return input === null ? null : scoped(attempt, input);
};

export const descriptorOf: Likeness = (attempt) =>
  attempt.descriptor === null ? null : scoped(attempt, `${attempt.route} ${canonicalDescriptor(attempt.descriptor)}`);

/** The closest first. Identifiers may be made anew on each run, and an input may hold today's date. */
export const CREATE_LIKENESSES: Likeness[] = [
  (attempt) => JSON.stringify([attempt.transactionId ?? attempt.key, inputOf(attempt)]),
  inputOf,
  (attempt) => attempt.transactionId && scoped(attempt, attempt.transactionId),
  descriptorOf,
];

/** @param rowOf Tells which row a refresh, of this trial or of the baseline, is for. */
export function refreshLikenesses(rowOf: (refresh: Attempt) => number | undefined): Likeness[] {
  const ofRow: Likeness = (attempt) => rowOf(attempt)?.toString() ?? null;
  return [(attempt) => ofRow(attempt)?.concat(` ${attempt.key}`) ?? null, ofRow, descriptorOf];
}

/** A work for each operation of the baseline, with the operations that did it here, and then any other work. */
export function sameWork(sent: Operation[], usual: Operation[], likenesses: Likeness[]): SameWork[] {
  const works = usual.map((operation) => ({ usual: operation, operations: [] as Operation[] }));
  let unknown = sent;
  for (const likeness of likenesses) {
    if (works.length === 0 || unknown.length === 0) break;
    const alike = groupBy(works, (work) => likeness(work.usual[0]));
    const named = groupBy(unknown, ([first]) => likeness(first));
    for (const [name, same] of alike) shareOut(named.get(name) ?? [], same);
    unknown = unknown.filter(([first]) => !alike.has(likeness(first) ?? ''));
  }
  for (const { operations } of works) operations.sort(byFirstArrival);

  // If a client's inputs differ from run to run, pair the leftovers in order, so that only their number is compared.
  const others = likelySameWork(unknown).reverse();
  for (const work of works) if (work.operations.length === 0) work.operations = others.pop()?.operations ?? [];
  return [...works, ...others.reverse()];
}

/** Shares operations out among works that look alike, so that as few as possible are paid twice. */
function shareOut(operations: Operation[], works: SameWork[]): void {
  const placed = new Map(works.flatMap((work) => work.operations.map((operation) => [operation, work] as const)));
  const isWaiting = (work: SameWork): number => Number(work.operations.some(endedUnconfirmed));
  const unpaid = works.filter((work) => !work.operations.some(isBilled));
  unpaid.sort((one, other) => isWaiting(other) - isWaiting(one));
  const billed = operations.filter(isBilled);
  const lost: Operation[] = [];
  let [paid, repeats, spare] = [0, 0, billed.length - unpaid.length];
  for (const operation of [...placed.keys(), ...billed].filter(isBilled).sort(byFirstArrival)) {
    // With more bills than works, the likeliest repeat is an operation that follows a lost answer.
    const earlier = lost.at(-1);
    if (!placed.has(operation) && earlier && spare > 0 && endedBefore(earlier, operation)) {
      placed.set(operation, placed.get(lost.pop() as Operation) as SameWork);
      spare -= 1;
    }
    if (!placed.has(operation)) placed.set(operation, unpaid[paid++] ?? (works[repeats++ % works.length] as SameWork));
    if (!operation.some(wasResultRead)) lost.push(operation);
  }

  // An unbilled operation goes to a work that is still unpaid or, with none left, to that of the next billed operation.
  const left = unpaid.slice(paid);
  let [tries, next] = [0, 0];
  for (const operation of operations) {
    if (operation === billed[next]) next += 1;
    const nextPaid = placed.get(billed[next] ?? (billed.at(-1) as Operation));
    const work = placed.get(operation) ?? left[tries++ % left.length] ?? nextPaid ?? (works[0] as SameWork);
    work.operations.push(operation);
  }
}

/** With no baseline to count the purchases, an input that is sent again after it got no result counts as the same work. */
function likelySameWork(operations: Operation[]): SameWork[] {
  const latest = new Map<string | null, SameWork>();
  const works: SameWork[] = [];
  for (const operation of operations) {
    const input = inputOf(operation[0]);
    const earlier = input === null ? undefined : latest.get(input);
    if (earlier && mayBeSentAgain(earlier.operations.at(-1) as Operation)) earlier.operations.push(operation);
    else latest.set(input, works[works.push({ usual: null, operations: [operation] }) - 1] as SameWork);
  }
  return works;
}

/** A create that follows a plain refusal may be a second, equal purchase. A repeated refresh is always the same work. */
function mayBeSentAgain(operation: Operation): boolean {
  if (endedUnconfirmed(operation)) return true;
  const isRefused = wasRefused(lastOf(operation)) && !operation.some(gotResult);
  return isRefused && (isBilled(operation) || operation[0].route === 'refresh');
}

function byFirstArrival([one]: Operation, [other]: Operation): number {
  return one.sequence - other.sequence;
}

function isBilled(operation: Operation): boolean {
  return unitsOf(operation) > 0;
}

function endedBefore(earlier: Operation, [later]: Operation): boolean {
  return endedMs(lastOf(earlier)) <= later.arrivedMs;
}
