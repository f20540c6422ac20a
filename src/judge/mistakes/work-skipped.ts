import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { operationsOf } from '../operations.ts';
import { someOf } from '../phrases.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { unsentWork } from '../work.ts';

export const workSkipped = defineMistake({
  name: 'work-skipped',
  severity: 'error',
  summary: 'The command exits 0 with work never sent.',
  rule: contractRule('A18'),
  fix: 'Go on with the next row after one that needed a retry: look for a break, a return or a catch outside the loop over rows. Exit with another code than 0 if rows are left. If the client remembers earlier trials, clear that with --before.',
  find({ attempts, runs, baseline, mayStop }: TrialEvidence): Occurrence[] {
    if (baseline === null || attempts.length === 0 || runs.at(-1)?.exitCode !== 0) return [];
    const unsent = unsentWork(attempts, baseline);
    if (unsent.length === 0) return [];
    const operations = operationsOf(attempts);
    const troubled = operations.filter((operation) => operation.some(({ effects }) => effects.length > 0));
    const message = `The command exited 0, but never sent ${unsent.length} of the ${operationsOf(baseline).length} operations that it sends when nothing fails: ${someOf(unsent)}.`;
    const shown = (troubled.length > 0 ? troubled : operations.slice(-1)).flat();
    return [{ attempts: shown, message, severity: mayStop ? 'warning' : 'error' }];
  },
});
