import { parseDuration } from '../../base/time/duration.ts';
import { elapsedMs } from '../../base/time/real-time.ts';
import type { Point } from './fault.ts';
import { type Matcher, matcherFor } from './match.ts';
import { parseLimit, Quota } from './quota.ts';
import type { RecentMap } from './recent-map.ts';
import { pointOf, type Rule } from './rule.ts';

/** A rule with an id and an owner: one workspace, or `*`. */
export interface RuleEntry {
  id: string;
  workspace: string;
  rule: Rule;
  point: Point;
  matches: Matcher;
  /** For `per=operation`. All of a simulator's rules share it, so that one bound holds however many there are. */
  tallies: RecentMap<Tally>;
  /** Set for a `*` rule whose uses are counted across workspaces, and not in each. */
  sharedTally?: Tally;
}

export function ruleEntry(id: string, workspace: string, rule: Rule, tallies: RecentMap<Tally>): RuleEntry {
  return { id, workspace, rule, point: pointOf(rule), matches: matcherFor(rule.match), tallies };
}

export interface Tally {
  skipped: number;
  claimed: number;
  /** When a rule with `for` ends. Set by its first hit. */
  endsMs?: number;
  quota?: Quota;
}

/** One use of a rule. */
export interface Use {
  /** For a rule with a `limit`: how long until its quota has room again. */
  quotaWaitMs?: number;
  /** Counts it as fired. The first to fire starts the time of a rule with `for`. */
  fire(): void;
  /** Returns it, for a later attempt to claim. */
  giveBack(): void;
}

let armedCount = 0;

/** A rule's counts and parked attempts in one workspace. A `*` rule has one of these in each. */
export class ArmedRule {
  fired = 0;
  isRemoved = false;
  /** Each resumes one attempt, which then leaves the set. */
  readonly parked = new Set<() => void>();
  readonly #tally: Tally;
  /** Keeps its tallies apart from those of the same rule in another workspace, or before a reset. */
  readonly #serial = ++armedCount;

  constructor(readonly entry: RuleEntry) {
    this.#tally = entry.sharedTally ?? { skipped: 0, claimed: 0 };
  }

  /** Whether it has `for`, and that time has passed. One that counts per operation is never over. */
  get isOver(): boolean {
    return hasEnded(this.#tally);
  }

  /** Offers it an attempt that matches, or a connection. Null if it lets that one pass. */
  claim(operation: string, draw: (purpose: string) => number): Use | null {
    const { times, skip, nth, probability, limit, for: lifetime } = this.entry.rule;
    const tally = this.#tallyFor(operation);
    if ((typeof times === 'number' && tally.claimed >= times) || hasEnded(tally)) return null;
    if (nth !== undefined && ++tally.skipped !== nth) return null;
    if (tally.skipped < skip) {
      tally.skipped += 1;
      return null;
    }
    if (limit !== undefined) tally.quota ??= new Quota(parseLimit(limit));
    const quotaWaitMs = tally.quota?.admit(elapsedMs());
    if (quotaWaitMs === 0) return null;
    if (probability !== undefined && draw('probability') >= probability) return null;
    tally.claimed += 1;
    return {
      quotaWaitMs,
      fire: () => {
        this.fired += 1;
        if (lifetime !== undefined) tally.endsMs ??= elapsedMs() + parseDuration(lifetime);
      },
      giveBack: () => {
        tally.claimed -= 1;
      },
    };
  }

  #tallyFor(operation: string): Tally {
    if (this.entry.rule.per === 'workspace') return this.#tally;
    return this.entry.tallies.obtain(`${this.#serial} ${operation}`, () => ({ skipped: 0, claimed: 0 }));
  }

  /** Lets the parked attempts go on, and says how many there were. */
  release(): number {
    const released = [...this.parked];
    for (const resume of released) resume();
    return released.length;
  }
}

function hasEnded({ endsMs }: Tally): boolean {
  return endsMs !== undefined && elapsedMs() >= endsMs;
}
