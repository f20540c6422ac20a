import type { MistakeName, Severity } from './mistakes.ts';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

export interface Leniency {
  /** Warnings fail too. */
  strict?: boolean;
  /** Mistakes to waive. */
  allow?: readonly MistakeName[];
}

interface Weighed {
  mistake: MistakeName;
  severity: Severity;
  paidTwice?: readonly unknown[];
}

/** The verdict, the breaks that are not waived, errors first, those among them that fail it, and the waived. */
export function verdictOn<Found extends Weighed>(
  { breaks, doubts }: { breaks: Found[]; doubts: unknown[] },
  { strict = false, allow = [] }: Leniency,
): { verdict: Verdict; counted: Found[]; failing: Found[]; waived: Found[] } {
  // Every double bill is shown as `billed-twice`, so that name waives it too.
  const isWaived = ({ mistake, paidTwice = [] }: Found): boolean =>
    allow.includes(mistake) || (paidTwice.length > 0 && allow.includes('billed-twice'));
  const kept = breaks.filter((found) => !isWaived(found));
  const errors = kept.filter(({ severity }) => severity === 'error');
  const counted = [...errors, ...kept.filter(({ severity }) => severity === 'warning')];
  const failing = strict ? counted : errors;
  const verdict = failing.length > 0 ? 'fail' : doubts.length > 0 ? 'inconclusive' : 'pass';
  return { verdict, counted, failing, waived: breaks.filter(isWaived) };
}
