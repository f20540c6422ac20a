import { groupBy } from '../../base/common/lists.ts';
import { descriptorOf } from '../../judge/rows/same-work.ts';
import { unitsOf } from '../../judge/what-client-knew.ts';
import type { Match } from '../../simulator/faults/match.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Rule } from '../../simulator/faults/rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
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

/** Strikes as the call in the middle of the run arrives, before it is answered. */
export function atMiddleCall(stage: Stage, strike: () => void): void {
  const doubt =
    'The run ended before its middle call, so nothing was struck. See that the client does the same work each time.';
  let left = billedCreates(stage.baseline?.attempts ?? []).length >> 1;
  stage.unstaged.push(doubt);
  stage.events.on('arrived', ({ route }: Attempt) => {
    if (route !== 'create' || left-- !== 0) return;
    stage.unstaged.splice(stage.unstaged.indexOf(doubt), 1);
    strike();
  });
}

/** Picks out every attempt at the same row on the same route. */
export function matchOfRow({ route, transactionId, descriptor }: Attempt): Match {
  return { route, ...(transactionId === null ? { descriptor: descriptor ?? '' } : { transactionId }) };
}

/** Has a rule strike every attempt at the row that is sent in this place, from 0. */
export function armAtRow(stage: Stage, rule: string, place: number): void {
  const doubt = 'The row that was to fail was never sent. See that the client does the same work each time.';
  const rows = new Set<string | null>();
  stage.unstaged.push(doubt);
  // An attempt first moves before its faults are drawn up.
  stage.events.on('moved', function aim(attempt: Attempt) {
    if (attempt.route !== 'create' || rows.add(attempt.transactionId ?? attempt.key).size <= place) return;
    stage.events.off('moved', aim);
    stage.unstaged.splice(stage.unstaged.indexOf(doubt), 1);
    stage.arm([{ ...parseRule(rule), times: 'always', match: matchOfRow(attempt) }]);
  });
}
