import type { Attempt } from '../../journal/attempt.ts';
import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { operationsOf } from '../operations.ts';
import { subjectOf } from '../phrases.ts';
import type { ClientRun, TrialEvidence } from '../trial-evidence.ts';

export const noTimeout = defineMistake({
  name: 'no-timeout',
  severity: 'error',
  summary: 'The client still waits at your --time-limit.',
  rule: contractRule('D23'),
  fix: 'Give each attempt a timeout that covers the whole answer, its body included, and retry when it passes.',
  find: ({ runs, hasOwnTimeLimit }: TrialEvidence) =>
    (hasOwnTimeLimit ? runs : []).flatMap((run) => {
      const stuck = stuckAttempt(run);
      if (!stuck) return [];
      const hadHeaders = run.attempts.some(
        ({ sequence, clientSaw }) => sequence === stuck.sequence && clientSaw?.status,
      );
      const awaited = hadHeaders ? 'the rest of its body' : 'an answer';
      const message = `${subjectOf(stuck)} was still waiting for ${awaited} at the time limit, ${formatDuration(run.durationMs)} into the run.`;
      return { attempts: [stuck], units: stuck.units, message };
    }),
});

/** The attempt that kept a run waiting until its time limit. A client that has retried after a hang has a timeout. */
export function stuckAttempt({ attempts, hung, stoppedBy }: ClientRun): Attempt | undefined {
  if (stoppedBy !== 'time-limit') return undefined;
  const hangs = ({ effects }: Attempt): boolean => effects.some(({ effect }) => effect === 'stalled');
  const hasRetried = operationsOf(attempts).some((operation) => operation.slice(0, -1).some(hangs));
  return hasRetried ? undefined : hung[0];
}
