import { counted } from '../../common/phrases.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { isSameDay, unitsOf } from '../../judge/what-client-knew.ts';
import { formatDuration } from '../../time/duration.ts';
import { doubleBillCause, SEND_THE_ID } from '../causes/double-bill.ts';
import { subjectOf } from '../phrases.ts';
import type { Wordings } from './wording.ts';

export const BILLS: Wordings<'billed-twice' | 'possible-duplicate'> = {
  'billed-twice': {
    summary: 'The same work is paid for more than once.',
    rule: 'D8',
    fix: `${SEND_THE_ID}, and keep its key through every retry, outer loop and restart.`,
    tell({ wasted = [], paidTwice = [] }, { record: { history } }) {
      const { attempts, baseline, expectedUnits } = history;
      const [bill, more] = [counted(unitsOf(attempts), 'unit'), counted(wasted.length, 'unit')];
      if (!baseline) {
        return {
          message: `With nothing failing, the bill came to ${bill}, and --expect-units is ${expectedUnits}.`,
          fix: `Send each transaction once. ${SEND_THE_ID}, so that a second call is free. Each refresh costs a unit too, so count those in --expect-units.`,
        };
      }
      const advice = doubleBillCause(paidTwice, history);
      const [pair] = paidTwice;
      if (pair && !isSameDay(...pair)) {
        const later = formatDuration(pair[1].clockMs - pair[0].clockMs);
        return { message: `The same work, ${later} later, was billed ${more} more.`, ...advice };
      }
      const message =
        unitsOf(attempts) - unitsOf(baseline) === wasted.length
          ? `The bill came to ${bill}, against ${unitsOf(baseline)} when nothing fails.`
          : `The same input was billed ${more} more than when nothing fails.`;
      return { message, ...advice };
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
