import { andList } from '../../common/phrases.ts';
import type { Finding } from '../../findings/finding.ts';
import { quoted } from '../../input/printable.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { describeClientSaw } from '../../journal/describe.ts';
import type { TimelineEvent } from '../../journal/timeline.ts';
import { gotResult } from '../../judge/what-client-knew.ts';

const MAX_CALLS = 6;
/** The journal rounds its times. */
const ROUNDING_MS = 0.02;

/** The attempts to draw. Of a double bill of many rows, they are those for one descriptor, by choice one that a fault hit. */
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

/** Says which of these calls paid for the same thing, and why. Null unless the judge found that two did. */
export function doubleBillStory(
  { paidTwice, severity }: Finding,
  calls: Attempt[],
  events: readonly TimelineEvent[],
): string | null {
  const byId = new Map(calls.map((call) => [call.requestId, call]));
  const pairs = paidTwice.flatMap(({ first, again }) => {
    const [paid, repeat] = [byId.get(first), byId.get(again)];
    return paid && repeat ? [{ paid, repeat }] : [];
  });
  const { paid, repeat } = pairs.find((pair) => pair.paid.faults.length > 0) ?? pairs[0] ?? {};
  if (!paid || !repeat) return null;
  const repeats = calls.filter((call) => pairs.some((pair) => pair.repeat === call));
  const firsts = calls.filter((call) => pairs.some((pair) => pair.paid === call) && !repeats.includes(call));
  const numbers = (some: Attempt[]): string =>
    `${some.length > 1 ? 'calls' : 'call'} ${andList(some.map((call) => String(calls.indexOf(call) + 1)))}`;
  const between = events.filter(({ atMs }) => paid.arrivedMs <= atMs && atMs <= repeat.arrivedMs);
  const kill = between.find(({ kind }) => kind === 'kill');
  const wasKilledFirst = kill && kill.atMs < paid.arrivedMs + (paid.noryoDid?.afterMs ?? 0) - ROUNDING_MS;

  const name = `${paid.route === 'refresh' ? 'refresh of ' : ''}${quoted(paid.descriptor ?? paid.path)}`;
  const subject =
    firsts.length > 1 ? `Each of ${firsts.length} equal rows, ${name},` : name.replace(/^refresh/, 'The refresh');
  const times = repeats.length > firsts.length ? 'more than once' : 'twice';
  const isOneOfMany = repeats.length > 1;
  return [
    `${subject} ${severity === 'error' ? 'was' : 'seems to have been'} billed ${times}.`,
    ...(wasKilledFirst
      ? [`The process was killed by ${kill.signal} while Noryo was still working on ${numbers([paid])}.`]
      : []),
    firsts.length > 1
      ? `Noryo billed ${numbers(firsts)}, as was due.`
      : `Noryo billed ${numbers(firsts)}${wasKilledFirst ? ' all the same' : kill ? '' : fateOf(firsts[0] as Attempt)}.`,
    ...(kill && !wasKilledFirst ? [`The process was then killed by ${kill.signal}.`] : []),
    ...(between.some(({ kind }) => kind === 'start') ? ['A new process started.'] : []),
    `${numbers(repeats).replace('c', 'C')} asked for the same thing with ${identifiersOf(repeat, paid)}${isOneOfMany ? ' each' : ''}, so Noryo took ${isOneOfMany ? 'them' : 'it'} for new work and billed ${isOneOfMany ? 'them' : 'it'} too.`,
  ].join(' ');
}

function fateOf(attempt: Attempt): string {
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
