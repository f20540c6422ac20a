import { type Match, matcherFor, matchesAll } from '../../simulator/faults/match.ts';
import { type Attempt, byArrival } from '../../simulator/journal/attempt.ts';
import type { Workspace } from '../../simulator/workspace.ts';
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

export function unfinishedAttempts(workspaces: Workspace[]): Attempt[] {
  return workspaces.flatMap(({ inFlight }) => inFlight.map(({ entry }) => entry));
}

function inArrivalOrder<Entry extends { sequence: number }>(lists: Entry[][]): Entry[] {
  const filled = lists.filter((list) => list.length > 0);
  if (filled.length <= 1) return filled[0] ?? [];
  return ([] as Entry[]).concat(...filled).sort(byArrival);
}
