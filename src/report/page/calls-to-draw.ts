import type { Finding } from '../../judge/findings/finding.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';

const MAX_CALLS = 6;

/** The attempts to draw. A double bill of many rows shows one descriptor, preferably one that a fault hit. */
export function callsToDraw({ wastedRequestIds, paidTwice }: Finding, attempts: Attempt[]): Attempt[] {
  const costly = new Set([...wastedRequestIds, ...paidTwice.map(({ first }) => first)]);
  const charges = attempts.filter(({ requestId }) => costly.has(requestId));
  const chosen = charges.find(({ faults }) => faults.length > 0) ?? charges[0];
  const isAlike = ({ route, descriptor }: Attempt): boolean =>
    route === chosen?.route && descriptor === chosen.descriptor;
  const calls = paidTwice.length > 0 && chosen ? attempts.filter(isAlike) : attempts;
  const again = paidTwice.find(({ first }) => first === chosen?.requestId)?.again;
  const telling = calls.filter(({ requestId }) => requestId === chosen?.requestId || requestId === again);
  const kept = new Set([...new Set([...telling, ...calls.slice(-2), ...calls])].slice(0, MAX_CALLS));
  return calls.filter((call) => kept.has(call));
}
