import { canonicalDescriptor } from '../contract/canonical-form.ts';
import type { Attempt } from '../journal/attempt.ts';
import { groupBy, type Operation, operationsOf, scoped } from './operations.ts';
import { gotResult } from './what-client-knew.ts';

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
export function missingFrom(done: readonly Operation[], baseline: readonly Operation[]): Operation[] {
  const spare = groupBy(done, ([first]) => workOf(first) ?? '');
  const usual = new Set(baseline.map(([first]) => workOf(first) ?? ''));
  const unusual = groupBy(done, ([first]) => (usual.has(workOf(first) ?? '') ? null : first.route));
  return baseline.filter(([first]) => !(spare.get(workOf(first) ?? '')?.pop() ?? unusual.get(first.route)?.pop()));
}

/** The baseline's operations that were never sent. A refresh counts only if its create came back as in the baseline. */
export function unsentWork(attempts: readonly Attempt[], baseline: readonly Attempt[]): Operation[] {
  const [usual, now] = [createAnswers(baseline), createAnswers(attempts)];
  // A client may refresh only what came back a certain way, such as fresh or partial.
  const isCalledFor = (refresh: Attempt): boolean => {
    const descriptor = canonicalDescriptor(refresh.descriptor ?? '');
    return now.has(descriptor) && now.get(descriptor) === usual.get(descriptor);
  };
  return missingFrom(operationsOf(attempts), operationsOf(baseline)).filter(
    ([first]) => first.route === 'create' || isCalledFor(first),
  );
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
