import { canonicalDescriptor } from '../contract/canonical-form.ts';
import type { Attempt } from '../journal/attempt.ts';
import { groupBy, lastOf, type Operation, operationsOf, scoped } from './operations.ts';
import { gotResult, wasRefused } from './what-client-knew.ts';

/**
 * Names what an attempt asks for, in words that are the same in every trial. Keys and enrichment ids are not, and a
 * transaction id need not be. Null if the request could not be read.
 */
export function workOf(attempt: Attempt): string | null {
  const { route, inputHash, descriptor } = attempt;
  const name = route === 'create' ? inputHash : descriptor && canonicalDescriptor(descriptor);
  return name === null ? null : scoped(attempt, `${route} ${name}`);
}

/**
 * The baseline's operations that have no counterpart among `done`. A client whose inputs differ from run to run, by a
 * date for example, is held only to their number.
 */
function missingFrom(done: readonly Operation[], baseline: readonly Operation[]): Operation[] {
  const spare = groupBy(done, ([first]) => workOf(first) ?? '');
  const usual = new Set(baseline.map(([first]) => workOf(first) ?? ''));
  const unusual = groupBy(done, ([first]) => (usual.has(workOf(first) ?? '') ? null : first.route));
  return baseline.filter(([first]) => !(spare.get(workOf(first) ?? '')?.pop() ?? unusual.get(first.route)?.pop()));
}

/** The baseline's operations that were never sent. */
export function unsentWork(attempts: readonly Attempt[], baseline: readonly Attempt[]): Operation[] {
  return missingFrom(operationsOf(attempts), operationsOf(baseline)).filter(isCalledFor(attempts, baseline));
}

/** The baseline's operations that have neither a result nor a refusal. */
export function undoneWork(
  attempts: readonly Attempt[],
  baseline: readonly Attempt[],
  { everyRefresh = false } = {},
): Operation[] {
  const isDone = (operation: Operation): boolean => operation.some(gotResult) || wasRefused(lastOf(operation));
  const undone = missingFrom(operationsOf(attempts).filter(isDone), operationsOf(baseline).filter(isDone));
  if (everyRefresh) return undone;
  const unconfirmed = new Set(operationsOf(attempts).flatMap((one) => (isDone(one) ? [] : [workOf(one[0])])));
  const isDue = isCalledFor(attempts, baseline);
  return undone.filter((operation) => isDue(operation) || unconfirmed.has(workOf(operation[0])));
}

/** The operations that a fault hit or, failing that, the last one: where to look for why work was left. */
export function troubledIn(attempts: readonly Attempt[]): Attempt[] {
  const operations = operationsOf(attempts);
  const troubled = operations.filter((operation) => operation.some(({ effects }) => effects.length > 0));
  return (troubled.length > 0 ? troubled : operations.slice(-1)).flat();
}

/** A client may refresh only what came back a certain way, so a refresh is due only if its create came as usual. */
function isCalledFor(attempts: readonly Attempt[], baseline: readonly Attempt[]): (operation: Operation) => boolean {
  const [usual, now] = [createAnswers(baseline), createAnswers(attempts)];
  return ([first]) => {
    const descriptor = canonicalDescriptor(first.descriptor ?? '');
    return first.route === 'create' || now.get(descriptor) === usual.get(descriptor);
  };
}

/** For each descriptor, the kinds of 200 that its creates got. */
function createAnswers(attempts: readonly Attempt[]): Map<string, string> {
  const kindOf = ({ noryoDid, effects }: Attempt): string =>
    effects.some(({ effect }) => effect === 'altered') ? 'altered' : String(noryoDid?.outcome);
  const answered = groupBy(attempts, (attempt) =>
    attempt.route === 'create' && gotResult(attempt) ? canonicalDescriptor(attempt.descriptor ?? '') : null,
  );
  return new Map([...answered].map(([descriptor, same]) => [descriptor, same.map(kindOf).sort().join()]));
}
