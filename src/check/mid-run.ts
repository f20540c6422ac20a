import type { Rule } from '../faults/rule.ts';
import type { Attempt } from '../journal/attempt.ts';
import { groupBy } from '../judge/operations.ts';
import { unitsOf } from '../judge/what-client-knew.ts';

/**
 * Aims a standard trial's rules at the middle of the run, which catches a client that starts its whole batch again.
 * Creates and refreshes often have separate retry code, so a fault that passes strikes once among each.
 */
export function aimedMidRun(rules: Rule[], baseline: readonly Attempt[]): Rule[] {
  const halfway = (attempts: readonly Attempt[]): number => Math.floor(unitsOf(attempts) / 2);
  const routes = [...groupBy(baseline, ({ route }) => route).values()];
  return rules.flatMap((rule): Rule | Rule[] =>
    rule.times === 'always' || routes.length < 2
      ? { ...rule, skip: halfway(baseline) }
      : routes.map((attempts) => ({ ...rule, skip: halfway(attempts), match: { route: attempts[0].route } })),
  );
}
