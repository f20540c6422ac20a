import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { describeClientSaw } from '../../journal/describe.ts';
import type { TimelineEvent } from '../../journal/timeline.ts';
import type { Finding } from '../../judge/finding.ts';
import { inputOf } from '../../judge/operations.ts';
import { gotResult } from '../../judge/what-client-knew.ts';

const MAX_CALLS = 6;

/** The attempts to draw. Of a finding that is about many rows, they are those of one that wasted a unit. */
export function callsToDraw({ wastedRequestIds }: Finding, attempts: Attempt[]): Attempt[] {
  const wastedIds = new Set(wastedRequestIds);
  const allWasted = attempts.filter(({ requestId }) => wastedIds.has(requestId));
  const wasted = allWasted.find(({ faults }) => faults.length > 0) ?? allWasted[0];
  const alike = wasted ? attempts.filter((attempt) => inputOf(attempt) === inputOf(wasted)) : [];
  const calls = alike.length > 1 ? alike : attempts;
  if (calls.length <= MAX_CALLS) return calls;
  const billed = wasted ? [wasted, ...calls.filter(({ units }) => units > 0).slice(-2)] : [];
  const chosen = new Set([...new Set([...billed, ...calls.slice(-2), ...calls])].slice(0, MAX_CALLS));
  return calls.filter((call) => chosen.has(call));
}

/** Says which of these calls paid for the same thing, and why. Null unless two did. */
export function doubleBillStory(
  { wastedRequestIds, severity }: Finding,
  calls: Attempt[],
  events: readonly TimelineEvent[],
): string | null {
  const wasted = calls.find(({ requestId }) => wastedRequestIds.includes(requestId));
  const billed = calls.filter((call) => wasted && call.units > 0 && inputOf(call) === inputOf(wasted));
  const place = Math.min(billed.indexOf(wasted as Attempt), billed.length - 2);
  const [first, second] = [billed[place], billed[place + 1]];
  if (!first || !second) return null;
  const [one, two] = [calls.indexOf(first) + 1, calls.indexOf(second) + 1];
  const subject = `${first.route === 'refresh' ? 'The refresh of ' : ''}${quoted(first.descriptor ?? first.path)}`;
  const isRestart = ({ kind, atMs }: TimelineEvent): boolean =>
    kind === 'start' && first.arrivedMs < atMs && atMs < second.arrivedMs;
  return [
    `${subject} ${severity === 'error' ? 'was' : 'seems to have been'} billed ${billed.length === 2 ? 'twice' : 'more than once'}.`,
    `Noryo billed call ${one}${fateOf(first)}.`,
    ...(events.some(isRestart) ? ['A new process started.'] : []),
    `Call ${two} asked for the same thing with ${identifiersOf(second, first)}, so Noryo took it for new work and billed it too.`,
  ].join(' ');
}

function fateOf(attempt: Attempt): string {
  if (attempt.effects.some(({ effect }) => effect === 'killed')) return ', but the process that made it was killed';
  if (gotResult(attempt)) return ' and answered it';
  if (attempt.clientSaw?.outcome === 'gave-up') return `, but the client ${describeClientSaw(attempt)}`;
  return `, but all that the client saw was "${describeClientSaw(attempt)}"`;
}

function identifiersOf(later: Attempt, earlier: Attempt): string {
  const compare = (name: string, now: string | null, before: string | null): string =>
    `${now === null ? 'no' : now === before ? 'the same' : 'a new'} ${name}`;
  // Only a key that has expired is billed again.
  const age = later.key !== null && later.key === earlier.key ? ', which had expired,' : '';
  const key = compare('Idempotency-Key', later.key, earlier.key) + age;
  if (later.route === 'refresh') return key.replace(/,$/, '');
  return `${key} and ${compare('external_transaction_id', later.transactionId, earlier.transactionId)}`;
}
