import { blockOf } from '../../judge/rows/blocks.ts';
import type { RuleStatus } from '../../simulator/faults/rule.ts';
import type { Attempt, Stray } from '../../simulator/journal/attempt.ts';
import type { TimelineEvent } from '../../simulator/journal/timeline.ts';
import type { Teardown } from '../teardown.ts';
import type { Crew, Sender } from './crew.ts';
import type { RunParts } from './run-parts.ts';
import { backsOff } from './runaway-watch.ts';
import { hasService, type Input, type RunState } from './state.ts';

/** POSTs to a wrong path, with no attempt among them, after which there is nothing more to learn. */
const MAX_STRAYS = 100;

/** Keeps a run's attempts, notes who made each, and tells the run what they mean for it. */
export class AttemptWatch {
  readonly attempts: Attempt[] = [];
  /** The attempts of a loop that had no end. */
  runaway: Attempt[] = [];
  #strayCount = 0;

  constructor(
    private readonly parts: Pick<RunParts, 'config' | 'controls' | 'log' | 'runaways' | 'simulation'>,
    private readonly crew: Crew,
    private readonly state: () => RunState,
    private readonly tell: (input: Input) => void,
  ) {}

  listenUntil(teardown: Teardown): void {
    const { events } = this.parts.simulation;
    teardown.listen(events, 'arrived', (attempt: Attempt) => this.#onArrived(attempt));
    teardown.listen(events, 'finished', () => this.tell({ type: 'finished' }));
    teardown.listen(events, 'stray', (stray: Stray) => this.#onStray(stray));
    teardown.listen(events, 'moved', (attempt: Attempt) => this.#onMoved(attempt));
  }

  /** Who made an attempt that is still in flight. Null if the system cannot tell. */
  senderOf(attempt: Attempt, isRoutine = false): Sender | null {
    const connection = this.parts.simulation.connectionOf(attempt);
    return connection && this.crew.senderOn(connection, { isRoutine });
  }

  #onArrived(attempt: Attempt): void {
    this.attempts.push(attempt);
    const callers = this.crew.members.filter(({ makesCalls }) => makesCalls);
    const sender = callers.length > 1 ? this.senderOf(attempt, true) : null;
    if (sender && sender.caller.place !== 'outside') {
      if (callers.some(({ replica }) => replica > 1)) attempt.replica = sender.member.replica;
      if (sender.member.service) attempt.service = sender.member.service;
    }
    this.tell({ type: 'arrived' });
    const runaway = this.parts.runaways.note(attempt);
    if (!runaway) return;
    const isAllowed = (hasService(this.state()) || this.parts.config.skipsBackoff) && backsOff(runaway);
    if (!isAllowed) this.runaway = runaway;
    this.tell({ type: 'runaway', isAllowed });
  }

  #onMoved(attempt: Attempt): void {
    if (attempt.effects.length === 0 || attempt.clientSaw === null) return;
    const rules = this.parts.controls.rules();
    const block = blockOf(attempt, rules);
    // Only a rule with a count grants more time, or a run might never end.
    const isCounted = ({ id, times }: RuleStatus): boolean =>
      typeof times === 'number' && attempt.effects.some(({ ruleId }) => ruleId === id);
    if (rules.some(isCounted)) this.tell({ type: 'struck' });
    if (!block || this.state().failure) return;
    this.tell({ type: 'blocked', isWait: block === 'postponed' });
    if (this.state().failure) this.parts.log(failureBegan(attempt.arrivedMs - 1));
  }

  #onStray({ method }: Stray): void {
    const isLast = method === 'POST' && ++this.#strayCount === MAX_STRAYS;
    if (isLast && this.attempts.length === 0) this.tell({ type: 'too-many-strays' });
  }
}

export function failureBegan(atMs: number): TimelineEvent {
  return { atMs, kind: 'failure-began', text: 'the failure began' };
}
