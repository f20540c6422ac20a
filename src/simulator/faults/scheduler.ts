import { draw } from '../../base/chance/draw.ts';
import { ArmedRule, type RuleEntry } from './armed-rule.ts';
import { FaultPlan } from './fault-plan.ts';
import type { Matchable } from './match.ts';
import { RecentMap, shortKey } from './recent-map.ts';

interface Arrival extends Matchable {
  requestId: string;
  environment: string;
}

/** One workspace's rules, in order, and what each arriving attempt gets of them. */
export class Scheduler {
  /** Replaced, never changed, so that an attempt in flight keeps the list that it arrived under. */
  rules: readonly ArmedRule[] = [];
  readonly #attemptsByTransaction = new RecentMap<{ count: number }>();
  #arrivalsWithoutId = 0;

  add(entries: readonly RuleEntry[]): void {
    this.rules = [...this.rules, ...entries.map((entry) => new ArmedRule(entry))];
  }

  /** Disarms the chosen rules and releases what they hold. */
  remove(isChosen: (entry: RuleEntry) => boolean): void {
    for (const armed of this.rules.filter(({ entry }) => isChosen(entry))) {
      armed.isRemoved = true;
      armed.release();
    }
    this.rules = this.rules.filter(({ isRemoved }) => !isRemoved);
  }

  /** Null when nothing is armed. */
  plan(arrival: Arrival, seed: number): FaultPlan | null {
    if (this.rules.length === 0) return null;
    const { route, key, transactionId, environment, requestId } = arrival;
    const identifier = route === 'create' && transactionId !== null ? `id ${transactionId}` : `key ${key ?? requestId}`;
    const drawInputs = this.#drawInputsOf(arrival);
    const operation = shortKey(`${environment} ${route} ${identifier}`);
    return new FaultPlan(this.rules, arrival, operation, (place, purpose) => draw(seed, place, purpose, ...drawInputs));
  }

  /** Keys are often random, so without a transaction id only the order of arrival can be the same on every run. */
  #drawInputsOf({ environment, route, transactionId }: Arrival): (string | number)[] {
    if (transactionId === null) return [++this.#arrivalsWithoutId];
    const name = `${environment} ${route} ${transactionId}`;
    const attempts = this.#attemptsByTransaction.obtain(name, () => ({ count: 0 }));
    return [route, transactionId, ++attempts.count];
  }
}
