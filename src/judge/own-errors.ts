import { printable } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { Finding } from './finding.ts';

/** The attempts on which the simulator itself failed. */
export function crashedAttempts(attempts: readonly Attempt[]): Attempt[] {
  return attempts.filter(
    ({ noryoDid, clientSaw }) => noryoDid?.outcome === 'crashed' || clientSaw?.code === 'simulator_error',
  );
}

/** A client is not blamed for how it took a failure of ours. */
export function apartFromCrashes(findings: Finding[], attempts: readonly Attempt[]): Finding[] {
  const crashed = new Set(crashedAttempts(attempts).map(({ requestId }) => requestId));
  return crashed.size === 0 ? findings : findings.filter(({ requestIds }) => !requestIds.some((id) => crashed.has(id)));
}

export function crashDoubts(attempts: readonly Attempt[]): string[] {
  const [first] = crashedAttempts(attempts);
  if (!first) return [];
  const detail = printable(first.noryoDid?.detail ?? '');
  return [`An attempt got 500 simulator_error. That is the simulator's fault, not the client's. ${detail}`.trimEnd()];
}
