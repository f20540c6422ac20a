import { type Match, matcherFor, matchesAll } from '../faults/match.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { Workspace } from '../simulator/workspace.ts';
import type { JournalView } from './views.ts';

/** The workspaces' journals as one. The attempts are the live entries, not copies. */
export function readJournals(workspaces: Workspace[], match?: Match): JournalView {
  const journals = workspaces.map(({ journal }) => journal);
  const attempts = inArrivalOrder(journals.map((journal) => journal.attempts()));
  return {
    attempts: matchesAll(match) ? attempts : attempts.filter(matcherFor(match)),
    dropped: journals.reduce((sum, { dropped }) => sum + dropped, 0),
    strays: inArrivalOrder(journals.map(({ strays }) => [...strays])),
  };
}

/** Attempts that have finished or are parked. */
export function countAtRest(workspaces: Workspace[], match?: Match): number {
  if (!matchesAll(match))
    return readJournals(workspaces, match).attempts.filter(({ state }) => state !== 'running').length;
  const arrived = workspaces.reduce((sum, { journal }) => sum + journal.size + journal.dropped, 0);
  return arrived - unfinishedAttempts(workspaces).filter(({ state }) => state === 'running').length;
}

export function unfinishedAttempts(workspaces: Workspace[], match?: Match): Attempt[] {
  const attempts = workspaces.flatMap(({ inFlight }) => inFlight.map(({ entry }) => entry));
  return attempts.filter(matcherFor(match));
}

function inArrivalOrder<Entry extends { sequence: number }>(lists: Entry[][]): Entry[] {
  const filled = lists.filter((list) => list.length > 0);
  if (filled.length <= 1) return filled[0] ?? [];
  return ([] as Entry[]).concat(...filled).sort((one, other) => one.sequence - other.sequence);
}
