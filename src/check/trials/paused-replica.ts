import type { Attempt } from '../../journal/attempt.ts';
import { billedCreates, isRowOf } from './mid-run.ts';
import { type Trial, whyCallerIsUnknown } from './trial.ts';

/** Of two copies, one is stopped with a create's answer unread, and wakes when the other may have moved that row on. */
export const pausedReplica: Trial = {
  name: 'paused-replica',
  skipReason: whyCallerIsUnknown,
  async play(stage) {
    const baseline = stage.baseline?.attempts ?? [];
    const refreshed = new Set(
      baseline.flatMap(({ route, transactionId }) => (route === 'refresh' ? transactionId : [])),
    );
    const creates = billedCreates(baseline);
    const best = creates.filter(({ transactionId }) => refreshed.has(transactionId));
    const candidates = best.length > 0 ? best : creates;
    const row = candidates[candidates.length >> 1] as Attempt;
    let paused: Attempt | undefined;
    let wasTakenOver = false;
    stage.events.on('arrived', (attempt: Attempt) => {
      if (attempt.route !== 'create' || !isRowOf(paused ?? row, attempt, baseline)) return;
      const member = stage.current?.senderOf(attempt)?.member;
      if (paused) wasTakenOver ||= member !== undefined && member.replica !== paused.replica;
      else if (member && stage.current?.signal(member.name, 'SIGSTOP')) paused = attempt;
    });
    await stage.run({ replicas: 2, isSupervised: true });
    if (wasTakenOver) return;
    stage.unjudged.push({
      question: 'storedTruly',
      sentence: paused
        ? 'The other copy did not take the row over while the first was paused. That is right under a lock. If a lease should have run out, have --recover expire it.'
        : 'The call that was to be paused was not traced to either copy.',
    });
  },
};
