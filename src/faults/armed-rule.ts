import type { Point } from './fault.ts';
import { type Matcher, matcherFor } from './match.ts';
import { RecentMap } from './recent-map.ts';
import { pointOf, type Rule } from './rule.ts';

/** A rule with an id and an owner: one workspace, or `*`. */
export interface RuleEntry {
  id: string;
  workspace: string;
  rule: Rule;
  point: Point;
  matches: Matcher;
}

export function ruleEntry(id: string, workspace: string, rule: Rule): RuleEntry {
  return { id, workspace, rule, point: pointOf(rule), matches: matcherFor(rule.match) };
}

export interface Tally {
  skipped: number;
  claimed: number;
}

/** A rule's counts and parked attempts in one workspace. A `*` rule has one of these in each. */
export class ArmedRule {
  fired = 0;
  isRemoved = false;
  /** Each resumes one attempt, which then leaves the set. */
  readonly parked = new Set<() => void>();
  readonly #tally: Tally = { skipped: 0, claimed: 0 };
  #tallyByOperation: RecentMap<Tally> | undefined;

  constructor(readonly entry: RuleEntry) {}

  tallyFor(operation: string): Tally {
    if (this.entry.rule.per === 'workspace') return this.#tally;
    this.#tallyByOperation ??= new RecentMap();
    return this.#tallyByOperation.obtain(operation, () => ({ skipped: 0, claimed: 0 }));
  }

  /** Lets the parked attempts go on, and says how many there were. */
  release(): number {
    const released = [...this.parked];
    for (const resume of released) resume();
    return released.length;
  }
}
