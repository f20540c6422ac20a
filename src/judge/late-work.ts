import { canonicalDescriptor } from '../contract/canonical-form.ts';
import type { Attempt } from '../journal/attempt.ts';
import { type Operation, operationsOf } from './operations.ts';
import type { TrialInput } from './trial-evidence.ts';
import { unitsOf } from './what-client-knew.ts';

/**
 * What a service was billed for, and had not got to when `happy-path` took it for idle. Its bill is then no baseline.
 * Descriptors that are made anew on each run show nothing of the kind.
 */
export function lateWork({ attempts, baseline, runs }: TrialInput): Operation[] {
  if (!baseline || !runs.some(({ isService }) => isService)) return [];
  const usual = new Set(baseline.map(nameOf));
  if (!attempts.some((attempt) => usual.has(nameOf(attempt)))) return [];
  return operationsOf(attempts).filter((operation) => unitsOf(operation) > 0 && !usual.has(nameOf(operation[0])));
}

function nameOf({ route, descriptor }: Attempt): string {
  return `${route} ${canonicalDescriptor(descriptor ?? '')}`;
}
