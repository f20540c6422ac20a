import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { billedOrNot, failureOf, subjectOf } from '../phrases.ts';
import { statusOf } from '../what-client-knew.ts';

export const neverRetried = defineMistake({
  name: 'never-retried',
  severity: 'error',
  summary: 'An unconfirmed attempt is never retried.',
  rule: contractRule('D21'),
  fix: 'Retry a 5xx, a timeout and a broken connection, also while reading the body. If you do already, see that each attempt gets a fresh timeout signal and a body that can be sent again.',
  find(evidence) {
    if (!evidence.isOver) return [];
    // The last of a run of changed keys is itself a retry.
    const retries = new Set(evidence.successors.values());
    return evidence.operations
      .filter(
        (operation) => evidence.wasDropped(operation) && !retries.has(operation) && evidence.isLastToAsk(operation),
      )
      .map((attempts) => {
        const [only] = attempts;
        const isDocumented = statusOf(only) === 500 || only.clientSaw?.outcome === 'gave-up';
        const message = `${subjectOf(only)} was not retried after ${failureOf(only)}. ${billedOrNot(only.units)}`;
        return { attempts, message, units: only.units, rule: contractRule(isDocumented ? 'D21' : 'A17') };
      });
  },
});
