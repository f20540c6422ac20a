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

/** `counted` are the breaks that are not waived, errors first. `failing` are those of them that fail the run. */
export function verdictOn(
  { breaks, doubts }: Judgement,
  { strict = false, allow = [] }: Leniency,
): { verdict: Verdict; counted: Found[]; failing: Found[]; waived: Found[] } {
  const isWaived = ({ mistake }: Found): boolean => allow.includes(mistake);
  const kept = breaks.filter((found) => !isWaived(found));
  const errors = kept.filter(({ severity }) => severity === 'error');
  const counted = [...errors, ...kept.filter(({ severity }) => severity === 'warning')];
  const failing = strict ? counted : errors;
  // Rows that `--results` left out were not judged, so the run cannot pass unless that mistake is waived.
  const isOpen = doubts.length > 0 || kept.some(({ mistake }) => mistake === 'results-incomplete');
  const verdict = failing.length > 0 ? 'fail' : isOpen ? 'inconclusive' : 'pass';
  return { verdict, counted, failing, waived: breaks.filter(isWaived) };
}
