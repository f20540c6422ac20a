import type { Finding } from '../../judge/findings/finding.ts';
import { groupFindings, offendingRequestId } from '../../judge/findings/finding-groups.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { MAX_ATTEMPTS } from './attempt-data.ts';
import { MAX_DRAWN } from './findings-section.ts';

/** A drawing chooses its few calls from this many at each end of a finding. */
const EACH_END = 25;

/** A filter for the attempts that the page and the Markdown can show, so that the rest need not be kept. */
export function worthKeeping(findings: Finding[]): (attempt: Attempt, place: number) => boolean {
  const drawn = groupFindings(findings).flatMap((group) => group.findings.slice(0, MAX_DRAWN));
  const ends = (ids: string[]): string[] => [...ids.slice(0, EACH_END), ...ids.slice(-EACH_END)];
  const wasted = findings.flatMap(({ wastedRequestIds }) => wastedRequestIds);
  const named = new Set([...wasted, ...findings.flatMap(({ requestIds }) => requestIds)]);
  const kept = new Set([
    ...drawn.flatMap((one) => [...ends(one.requestIds), ...ends(one.wastedRequestIds), offendingRequestId(one)]),
    ...[...named].slice(0, MAX_ATTEMPTS),
  ]);
  return ({ requestId }, place) => place < MAX_ATTEMPTS || kept.has(requestId);
}
