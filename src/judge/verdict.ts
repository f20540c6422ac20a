import type { Finding } from './finding.ts';
import type { MistakeName } from './list.ts';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

export interface Leniency {
  /** Warnings fail too. */
  strict?: boolean;
  /** Mistakes to waive. */
  allow?: readonly MistakeName[];
}

/** The verdict, and the findings that count towards it, errors first. */
export function verdictOn(
  found: Finding[],
  doubts: string[],
  { strict = false, allow = [] }: Leniency,
): { verdict: Verdict; findings: Finding[] } {
  const counted = found.filter(({ mistake }) => !allow.includes(mistake));
  const errors = counted.filter(({ severity }) => severity === 'error');
  const findings = [...errors, ...counted.filter(({ severity }) => severity === 'warning')];
  if ((strict ? findings : errors).length > 0) return { verdict: 'fail', findings };
  return { verdict: doubts.length > 0 ? 'inconclusive' : 'pass', findings };
}
