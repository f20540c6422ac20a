import { groupBy } from '../../common/lists.ts';
import type { Rule } from '../../faults/rule.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { descriptorOf } from '../../judge/rows/same-work.ts';
import { unitsOf } from '../../judge/what-client-knew.ts';
import type { Stage } from '../stage.ts';

/**
 * Aims a rule at the middle of the run, which catches a client that starts its whole batch again.
 * Creates and refreshes often have separate retry code, so a fault that passes strikes once among each.
 */
export function armMidRun(stage: Stage, rule: Rule, only?: Attempt['route']): void {
  const baseline = stage.baseline?.attempts ?? [];
  const halfway = (attempts: readonly Attempt[]): number => Math.floor(unitsOf(attempts) / 2);
  const routes = [...groupBy(baseline, ({ route }) => route).values()];
  const struck = routes.filter(([{ route }]) => route === (only ?? route));
  const aimed =
    (rule.times === 'always' && !only) || routes.length < 2
      ? [{ ...rule, skip: halfway(baseline) }]
      : struck.map((attempts) => ({ ...rule, skip: halfway(attempts), match: { route: attempts[0].route } }));
  // A client may refresh only what came back a certain way, and so not in every trial.
  stage.arm(aimed, { mayStayUnfired: ({ match }) => match?.route === 'refresh' });
}

/** One for each of the baseline's rows. */
export function billedCreates(baseline: readonly Attempt[]): Attempt[] {
  return baseline.filter(({ route, units }) => route === 'create' && units > 0);
}

/** Whether an attempt is for the same row as another: by its id if the client's ids last, and else by its descriptor. */
export function isRowOf(row: Attempt, attempt: Attempt, baseline: readonly Attempt[]): boolean {
  const hasLastingId =
    attempt.transactionId !== null && baseline.some((usual) => usual.transactionId === attempt.transactionId);
  return hasLastingId ? attempt.transactionId === row.transactionId : descriptorOf(attempt) === descriptorOf(row);
}
