import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { stuckAttempt } from './no-timeout.ts';

export const stillRetrying = defineMistake({
  name: 'still-retrying',
  severity: 'warning',
  summary: 'The client outlasts a failure that never ends.',
  rule: contractRule('D23'),
  fix: 'See that the client gives up in the end. If it is only patient, raise --time-limit to watch it do so.',
  find: ({ runs, isEndless }: TrialEvidence) =>
    runs
      .filter((run) => isEndless && run.stoppedBy === 'time-limit' && !stuckAttempt(run))
      .map(({ attempts, durationMs }) => ({
        attempts: attempts.filter(({ faults }) => faults.length > 0),
        message: `The command had not given up at the time limit, ${formatDuration(durationMs)} into the run.`,
      })),
});
