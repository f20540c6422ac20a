import { groupBy } from '../../base/common/lists.ts';
import { historyOf } from '../../judge/history.ts';
import { operationsOf } from '../../judge/operations.ts';
import { twinsIn } from '../../judge/rows/callers.ts';
import { recordOf } from '../../judge/rows/record.ts';
import type { Rule } from '../../simulator/faults/rule.ts';
import { MAX_PATTERN_LENGTH } from '../../simulator/faults/rule-schema.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Budgets } from './moves.ts';

/** One of the baseline's operations, and how a rule finds it again. */
export interface Target {
  route: Attempt['route'];
  /** By `match` where its id or descriptor is the same on every run, since that follows it in a concurrent batch. */
  aim: Partial<Pick<Rule, 'match' | 'skip'>>;
  isByOrder: boolean;
}

/** What the opening trials have shown of the client. */
export interface ClientProfile extends Budgets {
  targets: Target[];
}

export function profileOf(baseline: Attempt[], outage: Attempt[], blackout: Attempt[], reruns: number): ClientProfile {
  const budget = budgetIn(outage, baseline);
  const unansweredBudget = Math.min(budget, budgetIn(blackout, baseline));
  const runs = 1 + reruns;
  return {
    budget: budget * runs,
    unansweredBudget: unansweredBudget * runs,
    targets: targetsIn(baseline, [...outage, ...blackout]),
  };
}

/** The most failed attempts at one work. Counting by operation would be too low for a client that changes its key. */
function budgetIn(endlessFailure: Attempt[], baseline: Attempt[]): number {
  const twins = twinsIn(baseline);
  const counts = recordOf(historyOf({ attempts: endlessFailure, baseline })).works.map(({ attempts }) => {
    const failed = attempts.filter(({ effects }) => effects.length > 0);
    return failed[0] ? failed.length / twins(failed[0]) : 0;
  });
  return Math.floor(counts.reduce((most, count) => Math.max(most, count), 1));
}

function targetsIn(baseline: Attempt[], laterRuns: Attempt[]): Target[] {
  const firsts = operationsOf(baseline).map(([first]) => first);
  if (firsts.length === 1) return firsts.map(({ route }) => ({ route, aim: {}, isByOrder: true }));
  const steadyFields = (['transactionId', 'descriptor'] as const).filter((field) => {
    const usual = new Set(baseline.map((attempt) => attempt[field]));
    return laterRuns.every((attempt) => usual.has(attempt[field]));
  });
  return [...groupBy(firsts, ({ route }) => route).values()].flatMap((ofRoute) => {
    const alike = steadyFields.map((field) => ({ field, groups: groupBy(ofRoute, (attempt) => attempt[field]) }));
    return ofRoute.map((attempt, skip): Target => {
      const { route } = attempt;
      const isOwn = ({ field, groups }: (typeof alike)[number]): boolean =>
        groups.get(attempt[field] ?? '')?.length === 1 && String(attempt[field]).length <= MAX_PATTERN_LENGTH;
      const field = alike.find(isOwn)?.field;
      return field
        ? { route, aim: { match: { route, [field]: attempt[field] } }, isByOrder: false }
        : { route, aim: { match: { route }, skip }, isByOrder: true };
    });
  });
}
