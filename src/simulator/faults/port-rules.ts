import { draw } from '../../base/chance/draw.ts';
import { parseDuration } from '../../base/time/duration.ts';
import { after } from '../../base/time/real-time.ts';
import { ArmedRule, type RuleEntry } from './armed-rule.ts';
import { faultNamed } from './list.ts';

/** The rules that strike the port. A connection names no workspace, so each has one count, whoever armed it. */
export class PortRules {
  rules: readonly ArmedRule[] = [];
  /** The rules that are keeping the port closed, each with the function that cancels its timer. */
  readonly #closing = new Map<ArmedRule, () => void>();
  #connections = 0;
  /** Called when `isPortClosed` may have changed. */
  onChange = (): void => {};

  get isPortClosed(): boolean {
    return this.#closing.size > 0;
  }

  add(entry: RuleEntry): void {
    const armed = new ArmedRule(entry);
    this.rules = [...this.rules, armed];
    if (faultNamed(entry.rule.fault).port !== 'closed') return;
    armed.claim('', () => 0)?.fire();
    const cancel = after(parseDuration(entry.rule.for as string), () => this.#stopClosing(armed));
    this.#closing.set(armed, cancel);
    this.onChange();
  }

  remove(isChosen: (entry: RuleEntry) => boolean): void {
    const removed = this.rules.filter(({ entry }) => isChosen(entry));
    this.rules = this.rules.filter((armed) => !removed.includes(armed));
    for (const armed of removed) this.#stopClosing(armed);
  }

  /** Offers a new connection to the rules, and says whether one stalls it. */
  stallsNext(seed: number): boolean {
    if (this.rules.length === 0) return false;
    this.#connections += 1;
    return this.rules.some((armed, place) => {
      if (faultNamed(armed.entry.rule.fault).port !== 'stalled') return false;
      const use = armed.claim('', (purpose) => draw(seed, place, purpose, 'connection', this.#connections));
      use?.fire();
      return use !== null;
    });
  }

  #stopClosing(armed: ArmedRule): void {
    this.#closing.get(armed)?.();
    if (this.#closing.delete(armed)) this.onChange();
  }
}
