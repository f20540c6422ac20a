import type { Rule } from '../../simulator/faults/rule.ts';
import type { TrialResult } from '../run-trial.ts';
import { scriptOf } from '../trials/scenario.ts';
import type { Budgets } from './moves.ts';

/** Takes rules away, then their aim, for as long as the client still makes one of the same mistakes. */
export async function shrink(
  failure: TrialResult,
  budgets: Budgets,
  run: (script: Rule[]) => Promise<TrialResult>,
): Promise<TrialResult> {
  const failing = failure.findings.filter(({ severity }) => severity === failure.findings[0]?.severity);
  const mistakes = new Set(failing.map(({ mistake }) => mistake));
  for (const script of simplerThan(scriptOf(failure.trial), budgets)) {
    const result = await run(script);
    if (result.verdict === 'fail' && result.findings.some(({ mistake }) => mistakes.has(mistake)))
      return shrink(result, budgets, run);
  }
  return failure;
}

function simplerThan(script: Rule[], { unansweredBudget }: Budgets): Rule[][] {
  const shorter = script.length > 1 ? script.map((_, index) => script.toSpliced(index, 1)).reverse() : [];
  // Without `skip` and `match` the rules all hit one operation, so drop those only if a sound client would survive that.
  const isAimed = script.length < Math.max(2, unansweredBudget) && script.some(({ skip, match }) => skip > 0 || match);
  return isAimed ? [...shorter, script.map(({ match: _match, ...rule }) => ({ ...rule, skip: 0 }))] : shorter;
}
