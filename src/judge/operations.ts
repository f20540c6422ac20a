import { groupBy, lastOf } from '../base/common/lists.ts';
import { type Attempt, byArrival } from '../simulator/journal/attempt.ts';
import { gotResult, isUnconfirmed } from './what-client-knew.ts';

/** A first attempt and its retries, in order of arrival. */
export type Operation = [Attempt, ...Attempt[]];

type PairTest = (earlier: Attempt, later: Attempt) => boolean;

/** Groups attempts by transaction id, else by key. Operations come in the order of their first attempts. */
export function operationsOf(attempts: readonly Attempt[]): Operation[] {
  return [...groupBy(attempts, operationNamer()).values()];
}

/** Returns a function that names each attempt's operation. Give it the attempts in order of arrival. */
export function operationNamer(): (attempt: Attempt) => string {
  const latestByKey = new Map<string, string>();
  return (attempt) => {
    const { route, key, transactionId, requestId } = attempt;
    const byId = route === 'create' && transactionId !== null ? scoped(attempt, `id ${transactionId}`) : null;
    if (key === null) return byId ?? requestId;
    // A retry that has lost its body has lost its id with it, and only its key says where it belongs.
    const byKey = scoped(attempt, `${route} ${key}`);
    if (byId === null) return latestByKey.get(byKey) ?? byKey;
    latestByKey.set(byKey, byId);
    return byId;
  };
}

export function mostAtOneOperation(attempts: readonly Attempt[]): number {
  return operationsOf(attempts).reduce((most, { length }) => Math.max(most, length), 1);
}

export function endedUnconfirmed(operation: Operation): boolean {
  return isUnconfirmed(lastOf(operation)) && !operation.some(gotResult);
}

/** The attempts of several lists, in order of arrival. */
export function merged(lists: readonly Attempt[][]): Attempt[] {
  return lists.length === 1 ? (lists[0] as Attempt[]) : lists.flat().sort(byArrival);
}

export function keyOf(attempt: Attempt): string | null {
  return attempt.key === null ? null : scoped(attempt, attempt.key);
}

/** No identifier means anything outside its workspace and environment. */
export function scoped({ workspace, environment }: Attempt, name: string): string {
  return `${workspace} ${environment} ${name}`;
}

/** The two attempts that begin the first run of `count` consecutive pairs of which `holds` is true. */
export function inARow(attempts: readonly Attempt[], count: number, holds: PairTest): [Attempt, Attempt] | undefined {
  let run = 0;
  for (let index = 1; index < attempts.length; index += 1) {
    run = holds(attempts[index - 1] as Attempt, attempts[index] as Attempt) ? run + 1 : 0;
    if (run >= count) return [attempts[index - run] as Attempt, attempts[index - run + 1] as Attempt];
  }
  return undefined;
}

/** The first two neighbours of which `holds` is true. */
export function findPair(attempts: readonly Attempt[], holds: PairTest): [Attempt, Attempt] | undefined {
  return inARow(attempts, 1, holds);
}
