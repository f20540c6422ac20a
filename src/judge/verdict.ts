import type { Judgement } from './judge.ts';
import type { MistakeName } from './mistakes.ts';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

export interface Leniency {
  /** Warnings fail too. */
  strict?: boolean;
  /** Mistakes to waive. */
  allow?: readonly MistakeName[];
}

type Found = Judgement['breaks'][number];

/** The verdict, the breaks that are not waived, errors first, those among them that fail it, and the waived. */
export function verdictOn(
  { breaks, doubts }: Judgement,
  { strict = false, allow = [] }: Leniency,
): { verdict: Verdict; counted: Found[]; failing: Found[]; waived: Found[] } {
  const isWaived = ({ mistake }: Found): boolean => allow.includes(mistake);
  const kept = breaks.filter((found) => !isWaived(found));
  const errors = kept.filter(({ severity }) => severity === 'error');
  const counted = [...errors, ...kept.filter(({ severity }) => severity === 'warning')];
  const failing = strict ? counted : errors;
  // Rows that were not shown were not judged, unless the user has accepted that by name.
  const isOpen = doubts.length > 0 || kept.some(({ mistake }) => mistake === 'results-incomplete');
  const verdict = failing.length > 0 ? 'fail' : isOpen ? 'inconclusive' : 'pass';
  return { verdict, counted, failing, waived: breaks.filter(isWaived) };
}
