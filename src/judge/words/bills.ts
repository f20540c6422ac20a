import { counted } from '../../base/common/phrases.ts';
import { quoted } from '../../base/input/printable.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { ROUNDING_MS } from '../../simulator/journal/new-attempt.ts';
import type { TimelineEvent } from '../../simulator/journal/timeline.ts';
import type { Pair } from '../break.ts';
import { doubleBillCause, SEND_THE_ID } from '../causes/double-bill.ts';
import { describeFailure, subjectOf } from '../findings/phrases.ts';
import { gotResult, isSameDay, unitsOf } from '../what-client-knew.ts';
import type { Wordings } from './wording.ts';

export const BILLS: Wordings<'billed-twice' | 'possible-duplicate'> = {
  'billed-twice': {
    summary: 'The same work is paid for more than once.',
    rule: 'D8',
    fix: `${SEND_THE_ID}, and keep its key through every retry, outer loop and restart.`,
    tell({ wasted = [], paidTwice = [] }, { record: { history } }) {
      const { attempts, baseline, expectedUnits } = history;
      const bill = counted(unitsOf(attempts), 'unit');
      if (!baseline && expectedUnits !== null && unitsOf(attempts) > expectedUnits) {
        return {
          message: `With nothing failing, the bill came to ${bill}, and --expect-units is ${expectedUnits}.`,
          fix: `Send each transaction once. ${SEND_THE_ID}, so that a second call is free. Each refresh costs a unit too, so count those in --expect-units.`,
        };
      }
      const pair = paidTwice.find(([paid]) => paid.faults.length > 0) ?? paidTwice[0];
      const total =
        baseline && unitsOf(attempts) - unitsOf(baseline) === wasted.length
          ? `The bill came to ${bill}, against ${unitsOf(baseline)} when nothing fails.`
          : baseline && `The same input was billed ${counted(wasted.length, 'unit')} more than when nothing fails.`;
      const message = [total, pair && doubleBillStory(pair, history.events)].filter(Boolean).join(' ');
      return { message, ...doubleBillCause(pair, history) };
    },
  },
  'possible-duplicate': {
    summary: 'An input is billed again after a lost result.',
    rule: 'D22',
    fix: 'If these are one transaction, keep its key through outer retries and restarts, and send its lasting id as external_transaction_id. If they are two real purchases, nothing is wrong.',
    tell: ({ attempts }) => ({
      message: `${subjectOf(attempts[0] as Attempt)} was billed and never got its result. The same input was then billed under new identifiers.`,
    }),
  },
};

/** What happened from one charge to the next, in its order. */
function doubleBillStory([paid, again]: Pair, events: readonly TimelineEvent[]): string {
  const kill = events.find(({ kind, atMs }) => kind === 'kill' && paid.arrivedMs <= atMs && atMs <= again.arrivedMs);
  const wasKilledFirst = kill && kill.atMs < paid.arrivedMs + (paid.noryoDid?.afterMs ?? 0) - ROUNDING_MS;
  const fate = gotResult(paid) ? ' and answered it' : `, which ended in ${describeFailure(paid)}`;
  const first = wasKilledFirst
    ? `The process got ${kill.signal} while Noryo was still working on its call, which was billed all the same.`
    : `Noryo billed one call${kill ? `, and the process then got ${kill.signal}` : fate}.`;
  const when = isSameDay(paid, again) ? 'A later call' : `A call ${formatDuration(again.clockMs - paid.clockMs)} later`;
  const subject = `${paid.route === 'refresh' ? 'The refresh of ' : ''}${quoted(paid.descriptor)}`;
  return `${subject} was billed twice. ${first} ${when} asked for the same with ${identifiersOf(again, paid)}, so Noryo billed that too.`;
}

function identifiersOf(later: Attempt, earlier: Attempt): string {
  const compared = (now: string | null, before: string | null, same: string): string =>
    now === null ? 'no' : now === before ? same : 'a new';
  // Only a key that has expired is billed again.
  const key = `${compared(later.key, earlier.key, 'an expired')} Idempotency-Key`;
  const id = `${compared(later.transactionId, earlier.transactionId, 'the same')} external_transaction_id`;
  return later.route === 'refresh' ? key : `${key} and ${id}`;
}
