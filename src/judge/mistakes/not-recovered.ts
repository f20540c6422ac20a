import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { endedUnconfirmed, operationsOf } from '../operations.ts';
import { counted, someOf } from '../phrases.ts';
import { disruptionIn, recoveryFix, troubleEndedMs } from '../restarts.ts';
import { claimsSuccess, stuckAttempt } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { troubledIn, undoneWork } from '../work.ts';

const IF_ONLY_SLOW = 'If it only needs longer, as for a long lease, shorten that for this check or raise --time-limit.';

export const notRecovered = defineMistake({
  name: 'not-recovered',
  severity: 'error',
  summary: 'The trouble is over, and work stays undone.',
  isTimingSensitive: true,
  rule: contractRule('A20'),
  fix: `${recoveryFix('failure')} ${IF_ONLY_SLOW}`,
  find({ attempts, runs, events, baseline, mayStop, wasUnreachable }: TrialEvidence): Occurrence[] {
    const run = runs.at(-1);
    if (!run || !baseline || mayStop || !(run.isSupervised || run.isService) || run.neverReady) return [];
    if (attempts.length === 0 && !wasUnreachable) return [];
    const sinceMs = troubleEndedMs(events) ?? Number.NEGATIVE_INFINITY;
    const isSilent = !attempts.some(({ arrivedMs }) => arrivedMs > sinceMs);
    const failedStarts = events.filter(({ atMs, exitCode }) => atMs > sinceMs && exitCode).length;
    const undone = undoneWork(attempts, baseline);
    const isOutOfTime = run.stoppedBy === 'time-limit' && !stuckAttempt(run);
    const isLost = isOutOfTime
      ? undone.length > 0 || failedStarts > 1
      : claimsSuccess(run) && isSilent && attempts.length > 0 && undone.length > 0;
    if (!isLost) return [];

    const message = [
      isOutOfTime ? `At the time limit, ${formatDuration(run.durationMs)} into the trial,` : 'It was run again, and',
      undone.length > 0
        ? `${counted(undone.length, 'operation')} still had no result: ${someOf(undone)}.`
        : 'it was still failing.',
      ...(isSilent ? ['No attempt came after the trouble was over.'] : []),
      ...(failedStarts > 1 ? [`It had exited with an error ${failedStarts} times since.`] : []),
    ].join(' ');
    const disruption = disruptionIn(events);
    const fix = `${recoveryFix(disruption ?? 'failure')}${isOutOfTime ? ` ${IF_ONLY_SLOW}` : ''}`;
    const unconfirmed = operationsOf(attempts).filter(endedUnconfirmed).flat();
    return [
      { attempts: unconfirmed.length > 0 ? unconfirmed : troubledIn(attempts), wasted: unconfirmed, message, fix },
    ];
  },
});
