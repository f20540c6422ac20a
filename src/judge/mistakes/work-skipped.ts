import { describeUnits } from '../../journal/describe.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { operationsOf } from '../operations.ts';
import { someOf } from '../phrases.ts';
import { disruptionIn, recoveryFix } from '../restarts.ts';
import { claimsSuccess } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { gotResult, unitsOf } from '../what-client-knew.ts';
import { troubledIn, unsentWork } from '../work.ts';

const TAKEN_FOR_ANOTHER =
  "Two equal purchases need two ids. Use the row's own id, never a hash of its fields, for external_transaction_id and for the key.";
const NEVER_SENT = 'See that every row is sent, or correct --expect-units. Each create and each refresh costs a unit.';
const SWALLOWED =
  'Retry a refused connection like a broken one. When the attempts run out, keep the work, and exit with another code than 0.';

export const workSkipped = defineMistake({
  name: 'work-skipped',
  severity: 'error',
  summary: 'The command exits 0 with work never sent.',
  rule: contractRule('A20'),
  fix: 'Go on with the next row after one that needed a retry: look for a break, a return or a catch outside the loop over rows. Exit with another code than 0 if rows are left. If the client remembers earlier trials, clear that with --before.',
  find(trial: TrialEvidence): Occurrence[] {
    const { attempts, runs, events, baseline, mayStop, wasUnreachable } = trial;
    const run = runs.at(-1);
    if (!run || (attempts.length === 0 && !wasUnreachable)) return [];
    if (baseline === null) return run.stoppedBy === null && !run.exitCode ? underExpected(trial) : [];
    const unsent = claimsSuccess(run) ? unsentWork(attempts, baseline) : [];
    if (unsent.length === 0) return [];
    const message = `The command exited 0, but never sent ${unsent.length} of the ${operationsOf(baseline).length} operations that it sends when nothing fails: ${someOf(unsent)}.`;
    const disruption = disruptionIn(events);
    const fix = wasUnreachable ? SWALLOWED : disruption && recoveryFix(disruption);
    return [{ attempts: troubledIn(attempts), message, severity: mayStop ? 'warning' : 'error', ...(fix && { fix }) }];
  },
});

/** With no baseline to go by, the user's own figure. */
function underExpected({ attempts, expectedUnits }: TrialEvidence): Occurrence[] {
  if (expectedUnits === null || unitsOf(attempts) >= expectedUnits) return [];
  const merged = operationsOf(attempts).filter((operation) => operation.filter(gotResult).length > 1);
  const sequel = merged.length > 0 ? ` Noryo took several calls for one transaction: ${someOf(merged)}.` : '';
  const message = `With nothing failing, the bill came to ${describeUnits(unitsOf(attempts))}, and --expect-units is ${expectedUnits}.${sequel}`;
  return [
    {
      attempts: merged.length > 0 ? merged.flat() : attempts,
      message,
      fix: merged.length > 0 ? TAKEN_FOR_ANOTHER : NEVER_SENT,
    },
  ];
}
