import { quoted } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import { describeClientSaw } from '../journal/describe.ts';
import type { Operation } from './operations.ts';

const MAX_NAMED = 3;
export const FAST_FORWARD_NOTE = "This measures real time: allow it in a test that fast-forwards its client's timers.";

/** Names an attempt's operation, to begin a sentence. */
export function subjectOf({ route, key, transactionId }: Attempt): string {
  if (route === 'create' && transactionId !== null) return `Transaction ${quoted(transactionId)}`;
  return key === null ? `A ${route} with no identifier` : `The ${route} with key ${quoted(key)}`;
}

/** How an unconfirmed attempt failed, to follow "after". */
export function failureOf(attempt: Attempt): string {
  const { outcome, status } = attempt.clientSaw ?? {};
  if (outcome === 'answer') return describeClientSaw(attempt);
  if (outcome === 'gave-up') return 'a timeout';
  return status ? 'a cut body' : 'a dead connection';
}

export function billedOrNot(units: number): string {
  return units > 0 ? 'It was billed.' : 'It was not billed.';
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Names the first few operations, as `"tx-7", "tx-8", the refresh of "tx-8" and 4 more`. */
export function someOf(operations: readonly Operation[]): string {
  const names = operations.slice(0, MAX_NAMED).map(([{ route, transactionId, descriptor }]) => {
    return `${route === 'refresh' ? 'the refresh of ' : ''}${quoted(transactionId ?? descriptor ?? 'unreadable')}`;
  });
  return names.join(', ') + (operations.length > MAX_NAMED ? ` and ${operations.length - MAX_NAMED} more` : '');
}
