import type { Attempt } from '../../simulator/journal/attempt.ts';
import { billedCreates, isRowOf } from './mid-run.ts';
import type { Trial } from './trial.ts';

/** Of two copies, one is stopped with a create's answer unread, and wakes when the other may have moved that row on. */
export const pausedReplica: Trial = {
  name: 'paused-replica',
  about: 'Of two copies, one is frozen during a call, and wakes when the other may have done its job.',
  needsCaller: true,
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
      const member = stage.current?.watch.senderOf(attempt)?.member;
      if (paused) wasTakenOver ||= member !== undefined && member.replica !== paused.replica;
      else if (member && stage.current?.signal(member.name, 'SIGSTOP')) paused = attempt;
    });
    await stage.run({ replicas: 2, isSupervised: true });
    if (!paused) stage.unstaged.push('The call that was to be paused was not traced to either copy. Lower --jobs.');
    else if (!wasTakenOver) {
      stage.skipReason =
        "the other copy never takes over a paused copy's row, as is right under a lock. If a lease should run out, have --recover expire it";
    }
  },
};
