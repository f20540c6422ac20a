import { hasReplicas, type TimelineEvent, titleOf } from '../../journal/timeline.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import type { Row } from '../../judge/rows/row.ts';
import type { Advice } from '../words/wording.ts';

function writesAround(events: readonly TimelineEvent[]): TimelineEvent['between'] {
  return events.findLast(({ between }) => between)?.between;
}

/** To begin a message. Empty unless the client was killed at a write of its own. */
export function whereKilled(events: readonly TimelineEvent[]): string {
  const kill = events.findLast(({ between }) => between);
  if (!kill?.between) return '';
  const { after, before } = kill.between;
  return `The ${kill.service ? titleOf(kill) : 'client'} was killed after ${after}${before ? `, before ${before}` : ''}. `;
}

export function afterTruncation(_lost: Row[], { history }: RowRecord): Advice | null {
  if (!writesAround(history.events)?.isTruncation) return null;
  return {
    cause:
      'The file is rewritten in place, so a crash leaves it empty, and the next process does not make good what it held.',
    fix: 'Write the new state to another file, and rename that over the old one.',
  };
}

export function betweenWrites(lost: Row[], { history }: RowRecord): Advice | null {
  const { after } = writesAround(history.events) ?? {};
  if (!after) return null;
  if (lost.every(({ attempts }) => attempts.length > 0)) {
    return {
      cause: `With ${after}, the work counts as done before its result is stored: a cursor, an acknowledgement or a mark runs ahead.`,
      fix: 'Store the result first, in a way that is safe to repeat, and only then move the cursor or acknowledge. Or do both in one transaction.',
    };
  }
  return {
    cause: `With ${after}, the work is taken and never given back: a claim that no clean-up knows of, or a cursor that runs ahead.`,
    fix: 'Claim a job in one step, and have the clean-up give back a job in any state but done. Move a cursor only over rows that are stored.',
  };
}

export function storedTwice({ history: { events } }: RowRecord): Advice {
  const { after } = writesAround(events) ?? {};
  if (after)
    return {
      cause: `With ${after}, the result is stored before the cursor has moved, so the next process stores it again.`,
    };
  return hasReplicas(events) ? { cause: 'Two copies each found no row, and each inserted one.' } : {};
}
