import { hasReplicas, type TimelineEvent, titleOf } from '../../simulator/journal/timeline.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import type { Advice } from '../words/wording.ts';

export const SWEEP = 'Where the queue cannot acknowledge late, sweep your own table for rows that have no result.';

function writesAround(events: readonly TimelineEvent[]): TimelineEvent['between'] {
  return events.findLast(({ between }) => between)?.between;
}

/** To begin a message. Empty unless the client was killed at a write of its own, or its store failed. */
export function whereStruck(events: readonly TimelineEvent[]): string {
  const failure = events.find(({ store }) => store)?.text;
  if (failure) return `${failure.charAt(0).toUpperCase()}${failure.slice(1)}. `;
  const kill = events.findLast(({ between }) => between);
  if (!kill?.between) return '';
  const { after, before } = kill.between;
  return `The ${kill.service ? titleOf(kill) : 'client'} was killed after ${after}${before ? `, before ${before}` : ''}. `;
}

export function afterTruncation(_lost: readonly Row[], { history }: RowRecord): Advice | null {
  if (!writesAround(history.events)?.isTruncation) return null;
  return {
    causeId: 'rewritten-in-place',
    cause:
      'The file is rewritten in place, so a crash leaves it empty, and the next process does not make good what it held.',
    fix: 'Write the new state to another file, and rename that over the old one.',
  };
}

export function betweenWrites(lost: readonly Row[], { history }: RowRecord): Advice | null {
  const { after } = writesAround(history.events) ?? {};
  if (!after) return null;
  if (writesAround(history.events)?.isAnswer) {
    return {
      causeId: 'accepted-before-stored',
      cause: `By the time of ${after}, the work was accepted, and it was never taken up. It was not stored yet, or a start does not look for stored jobs.`,
      fix: 'Store a job before you answer that it is accepted, and take up the stored jobs at each start.',
    };
  }
  if (lost.every(({ attempts }) => attempts.length > 0)) {
    return {
      causeId: 'done-before-stored',
      cause: `By the time of ${after}, the work was taken or counted as done, though its result was not stored. An acknowledgement, a mark or a cursor that comes first would do that.`,
      fix: `Store the result first, in a way that is safe to repeat, and only then acknowledge or move on. Or do both in one transaction. ${SWEEP}`,
    };
  }
  return {
    causeId: 'taken-before-done',
    cause: `By the time of ${after}, the work was taken, and it was never given back. A job that leaves its queue early would do that, as would a claim that no clean-up knows of, or a cursor that runs ahead.`,
    fix: `Claim a job in one step, and have the clean-up give back a job in any state but done. ${SWEEP}`,
  };
}

export function storedTwice({ history: { events } }: RowRecord): Advice {
  const { after } = writesAround(events) ?? {};
  if (after)
    return {
      causeId: 'stored-before-done',
      cause: `By the time of ${after}, the result was stored and the work did not count as done yet, so the next process stored it again.`,
    };
  return hasReplicas(events)
    ? { causeId: 'both-inserted', cause: 'Two copies each found no row, and each inserted one.' }
    : {};
}
