import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Operation } from '../operations.ts';

/** A transaction of the baseline, with its refreshes. Two equal purchases are two rows. */
export interface Row {
  /** Its create, and then its refreshes. */
  works: [Work, ...Work[]];
  /** In order of arrival. */
  attempts: Attempt[];
  /** Noryo has refused its create or a refresh, so it need not be finished. */
  isRefused: boolean;
  /** A second import brought it, and the baseline has nothing to say of it. */
  isNew: boolean;
}

/** One thing to pay for once: a row's create, or one of its refreshes. */
export interface Work extends SameWork {
  /** Those of all its operations, in order of arrival. */
  attempts: Attempt[];
  /** The most that it may be billed on one day. */
  dueUnits: number;
  /** `delivered`: the client got the result from some call. `unneeded`: a refresh that this run did not call for, or work that the baseline had refused too. */
  state: 'delivered' | 'refused' | 'unconfirmed' | 'unsent' | 'unneeded';
}

export interface SameWork {
  /** How the baseline did it. Null if it did not, or there is no baseline. */
  usual: Operation | null;
  /** Each time that it was sent under identifiers of its own. */
  operations: Operation[];
}

export function isUndone({ state }: Work): boolean {
  return state === 'unconfirmed' || state === 'unsent';
}

/** An attempt that says what the work is: its first or, if it was never sent, the baseline's. */
export function exampleOf({ operations, usual }: SameWork): Attempt {
  return ((operations[0] ?? usual) as Operation)[0];
}
