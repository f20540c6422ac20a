import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { subjectOf } from '../phrases.ts';
import { stuckAttempt } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

export const noTimeout = defineMistake({
  name: 'no-timeout',
  severity: 'error',
  summary: 'The client still waits at your --time-limit.',
  isTimingSensitive: true,
  rule: contractRule('D23'),
  fix: 'Give each attempt a timeout that covers the whole answer, its body included, and retry when it passes. If it has one that is merely longer than the limit, raise --time-limit above it, or shorten it for this check.',
  find: ({ runs, hasOwnTimeLimit }: TrialEvidence) =>
    (hasOwnTimeLimit ? runs : []).flatMap((run) => {
      const stuck = stuckAttempt(run);
      if (!stuck) return [];
      const hadHeaders = run.attempts.some(
        ({ sequence, clientSaw }) => sequence === stuck.sequence && clientSaw?.status,
      );
      const awaited = hadHeaders ? 'the rest of its body' : 'an answer';
      const message = `${subjectOf(stuck)} was still waiting for ${awaited} at the time limit, ${formatDuration(run.durationMs)} into the run.`;
      return { attempts: [stuck], wasted: [stuck], message };
    }),
});
