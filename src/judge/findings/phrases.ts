import { firstFew } from '../../base/common/phrases.ts';
import { quoted } from '../../base/input/printable.ts';
import type { Attempt, Stray } from '../../simulator/journal/attempt.ts';
import { describeClientSaw, describeStray } from '../../simulator/journal/describe.ts';

const MAX_NAMED = 3;

/** Names an attempt's operation, to begin a sentence. */
export function subjectOf({ route, key, transactionId }: Attempt): string {
  if (route === 'create' && transactionId !== null) return `Transaction ${quoted(transactionId)}`;
  return key === null ? `A ${route} with no identifier` : `The ${route} with key ${quoted(key)}`;
}

/** How an unconfirmed attempt failed, to follow "after". */
export function describeFailure(attempt: Attempt): string {
  const { outcome, status } = attempt.clientSaw ?? {};
  if (outcome === 'answer') return describeClientSaw(attempt);
  if (outcome === 'gave-up') return 'a timeout';
  return status ? 'a cut body' : 'a dead connection';
}

export function billedOrNot(units: number): string {
  return units > 0 ? 'It was billed.' : 'It was not billed.';
}

/** As `"tx-1", "tx-2" and 4 more`. */
export function someRows(rows: readonly string[], most = MAX_NAMED): string {
  return firstFew(
    rows.map((row, place) => (place < most ? quoted(row) : row)),
    most,
  );
}

export function strayNotes(strays: Stray[]): string[] {
  const kinds = [...new Set(strays.map(describeStray))];
  return kinds.length === 0
    ? []
    : [`Some requests never became a create or a refresh. ${firstFew(kinds, MAX_NAMED, '; ')}.`];
}
