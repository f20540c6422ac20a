import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { endedUnconfirmed, groupBy, inputOf, lastOf, type Operation, operationsOf } from '../operations.ts';
import { counted } from '../phrases.ts';
import { disruptionIn, recoveryFix } from '../restarts.ts';
import { claimsSuccess } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { gotResult, wasToldToWaitLong } from '../what-client-knew.ts';

export const falseSuccess = defineMistake({
  name: 'false-success',
  severity: 'error',
  summary: 'The command exits 0 without a result.',
  rule: contractRule('D19'),
  fix: 'Treat anything but a whole 200 as no result, and exit with another code than 0 if a result is missing.',
  find: ({ runs, events, baseline, endless }: TrialEvidence) =>
    runs.flatMap((run): Occurrence[] => {
      if (!claimsSuccess(run)) return [];
      const operations = operationsOf(run.attempts);
      const [got, needed] = [resultsByInput(operations), resultsByInput(operationsOf(baseline ?? []))];
      // A client that got the result under a new key has made another mistake, but has told no lie.
      const wasMadeGood = ([first]: Operation): boolean => {
        const input = inputOf(first) ?? '';
        return (got.get(input)?.length ?? 0) >= (needed.get(input)?.length ?? 1);
      };
      const missing = operations.filter((operation) => endedUnconfirmed(operation) && !wasMadeGood(operation));
      if (missing.length === 0) return [];
      const message = `The command exited 0, though ${counted(missing.length, 'operation')} ended unconfirmed.`;
      const shown = missing.flat();
      const disruption = disruptionIn(events);
      const wasBeyondHelp = (last: Attempt): boolean => endless.has(last) || wasToldToWaitLong(last);
      const severity = missing.map(lastOf).every(wasBeyondHelp) ? 'warning' : 'error';
      return [
        { attempts: shown, wasted: shown, message, severity, ...(disruption && { fix: recoveryFix(disruption) }) },
      ];
    }),
});

function resultsByInput(operations: Operation[]): Map<string, Operation[]> {
  return groupBy(operations, (operation) => (operation.some(gotResult) ? inputOf(operation[0]) : null));
}
