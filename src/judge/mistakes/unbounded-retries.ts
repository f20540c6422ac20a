import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { subjectOf } from '../phrases.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

export const unboundedRetries = defineMistake({
  name: 'unbounded-retries',
  severity: 'error',
  summary: 'An operation goes past --max-attempts.',
  rule: contractRule('D23'),
  fix: 'Give up after a fixed number of attempts. Retry layers multiply, so count them together. If your limit is higher on purpose, pass it as --max-attempts.',
  find: ({ runs }: TrialEvidence) =>
    runs.flatMap(({ runaway, isService }) => {
      const [first] = runaway;
      if (!first) return [];
      return {
        attempts: runaway,
        message: `${subjectOf(first)} reached ${runaway.length} attempts${isService ? ' with next to no pause' : ''}, and the client was stopped.`,
        ...(isService && {
          fix: 'A service may retry for ever, but must back off: pause longer after each failure, and before a failed job is given out again.',
        }),
      };
    }),
});
