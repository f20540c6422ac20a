import { ArmedRule, ruleEntry, type Use } from './armed-rule.ts';
import { POINTS, type Point } from './fault.ts';
import type { Matchable } from './match.ts';
import { RecentMap } from './recent-map.ts';
import type { Rule } from './rule.ts';

/** A rule that an attempt is due to meet. */
export interface DueRule extends Use {
  armed: ArmedRule;
  draw(purpose: string): number;
}

interface Claim extends DueRule {
  place: number;
}

/** The faults due to one attempt: at most one rule with a count, and every rule that has none or has `nth`. */
export class FaultPlan {
  readonly #alwaysOn: Claim[] = [];
  #scripted: Claim | null;

  constructor(
    private readonly rules: readonly ArmedRule[],
    private readonly attempt: Matchable,
    /** Equal for the attempts of one operation. */
    private readonly operation: string,
    /** The seeded draw for this attempt under the rule at `place` in the list. */
    private readonly drawAt: (place: number, purpose: string) => number,
  ) {
    this.#scripted = this.#claimScripted(0, 'arrival');
    for (const [place, armed] of rules.entries()) {
      const claim = !isCounted(armed) && this.#offer(armed, place);
      if (claim) this.#alwaysOn.push(claim);
    }
  }

  /** The rules due at a point, the counted one first. Call it for each point that the attempt reaches, in order. */
  reach(point: Point): DueRule[] {
    const scripted = this.#scripted;
    if (scripted && (scripted.armed.isRemoved || isBefore(scripted.armed.entry.point, point))) {
      this.giveBack();
      this.#scripted = this.#claimScripted(scripted.place + 1, point);
    }
    const due = this.#alwaysOn.filter(({ armed }) => armed.entry.point === point);
    if (this.#scripted?.armed.entry.point !== point) return due;
    due.unshift(this.#scripted);
    this.#scripted = null;
    return due;
  }

  /** Returns the use that the attempt claimed, if it has not fired. */
  giveBack(): void {
    this.#scripted?.giveBack();
    this.#scripted = null;
  }

  #claimScripted(fromPlace: number, earliest: Point): Claim | null {
    for (let place = fromPlace; place < this.rules.length; place += 1) {
      const armed = this.rules[place] as ArmedRule;
      if (!isCounted(armed) || isBefore(armed.entry.point, earliest)) continue;
      const claim = this.#offer(armed, place);
      if (claim) return claim;
    }
    return null;
  }

  #offer(armed: ArmedRule, place: number): Claim | null {
    if (armed.isRemoved || !armed.entry.matches(this.attempt)) return null;
    const draw = (purpose: string): number => this.drawAt(place, purpose);
    const use = armed.claim(this.operation, draw);
    return use && { ...use, armed, draw, place };
  }
}

/** A rule for one attempt alone, which is in no workspace's list. */
export function dueOnce(rule: Rule, draw: DueRule['draw']): DueRule {
  const armed = new ArmedRule(ruleEntry('by_hand', '', rule, new RecentMap()));
  return { ...(armed.claim('', draw) as Use), armed, draw };
}

export function isBefore(point: Point, other: Point): boolean {
  return POINTS.indexOf(point) < POINTS.indexOf(other);
}

function isCounted({ entry }: ArmedRule): boolean {
  return typeof entry.rule.times === 'number' && entry.rule.nth === undefined;
}
