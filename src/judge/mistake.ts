import type { Attempt } from '../journal/attempt.ts';
import type { Evidence } from './evidence.ts';

export type Severity = 'error' | 'warning';

/** A rule of Noryo's contract, as docs/fidelity.md numbers it. */
export interface ContractRule {
  /** Such as `D22`. */
  id: string;
  /** Whether Noryo's pages say so, or the simulator assumes it. */
  basis: 'documented' | 'assumed';
  text: string;
}

export interface Mistake<Name extends string = string, Given = Evidence> {
  name: Name;
  severity: Severity;
  summary: string;
  rule: ContractRule;
  fix: string;
  /** A sound client can seem to make it when an overloaded machine makes it time out. */
  isTimingSensitive?: true;
  find(given: Given): Occurrence[];
}

/** One place where a mistake shows. */
export interface Occurrence {
  attempts: readonly Attempt[];
  message: string;
  /** Whatever these were billed was billed for nothing. */
  wasted?: readonly Attempt[];
  /** Where they differ from the mistake's own. */
  severity?: Severity;
  rule?: ContractRule;
  fix?: string;
}

export function defineMistake<const Name extends string, Given = Evidence>(
  mistake: Mistake<Name, Given>,
): Mistake<Name, Given> {
  return mistake;
}
