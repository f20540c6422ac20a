import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { isWaitingAsTold, stuckAttempt } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

export const stillRetrying = defineMistake({
  name: 'still-retrying',
  severity: 'warning',
  summary: 'The client outlasts a failure that never ends.',
  isTimingSensitive: true,
  rule: contractRule('D23'),
  fix: 'See that the client gives up in the end. If it is only patient, raise --time-limit to watch it do so.',
  find: ({ runs, endless }: TrialEvidence) =>
    runs
      .filter(
        (run) => endless.size > 0 && run.stoppedBy === 'time-limit' && !stuckAttempt(run) && !isWaitingAsTold(run),
      )
      .map(({ attempts, durationMs }) => ({
        attempts: attempts.filter(({ effects }) => effects.length > 0),
        message: `The command had not given up at the time limit, ${formatDuration(durationMs)} into the run.`,
      })),
});
