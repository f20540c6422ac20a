import { batched } from '../base/time/batched.ts';
import { after } from '../base/time/real-time.ts';
import type { Outcome } from '../noryo/contract/backend.ts';
import type { Channel, Sent } from './channel.ts';
import type { DeliveryFault } from './faults/fault.ts';
import type { DueRule } from './faults/fault-plan.ts';
import type { Attempt, ClientSaw, FaultEffect, NoryoDid, Step } from './journal/attempt.ts';
import { rounded } from './journal/new-attempt.ts';

const NOTHING_SENT: Sent = { status: null, body: '', retryAfterMs: null };
const CLOSINGS = { reset: 'reset', clean: 'closed' } as const;

/** Thrown to unwind an attempt that a reset or a shutdown has cut. */
export const CUT = Symbol('cut');

export interface Pause {
  /** It ends by itself after this long. */
  ms?: number;
  /** It ends when its entry here is called. */
  queue?: Set<() => void>;
}

/** The one owner of an attempt's state, from its arrival to its end. It keeps that state in the journal's entry. */
export class LiveAttempt {
  /** A fault that was picked for it while it was held. */
  chosenEnd: DueRule | undefined;
  #stepBeganMs: number;
  #sent = NOTHING_SENT;
  #isCut = false;
  #endPause: ((wasCalled: boolean) => void) | null = null;

  /** `onChange` is last called when the attempt has finished. */
  constructor(
    readonly entry: Attempt,
    readonly channel: Channel,
    private readonly timeMs: () => number,
    private readonly onChange: (attempt: LiveAttempt) => void,
  ) {
    this.#stepBeganMs = entry.arrivedMs;
  }

  get isFinished(): boolean {
    return this.entry.state === 'finished';
  }

  get isClientWaiting(): boolean {
    return this.entry.clientSaw === null;
  }

  begin(): void {
    this.channel.onClosed(() => this.#onClientLeft());
  }

  enter(step: Step): void {
    const nowMs = this.timeMs();
    this.entry.stepMs[this.entry.step] = Math.max(0, rounded(nowMs - this.#stepBeganMs));
    this.entry.step = step;
    this.#stepBeganMs = nowMs;
  }

  noteFault(effect: FaultEffect, hasFired: boolean): void {
    this.entry.effects.push(effect);
    if (hasFired) this.entry.faults.push(effect.fault);
  }

  /** A delay, a hold, or the wait for a key. Resolves with whether it was the queue that ended it. */
  async pause(state: 'running' | 'waiting' | 'held', { ms, queue }: Pause): Promise<boolean> {
    const wasCalled = await new Promise<boolean>((resolve) => {
      const end = (byQueue: boolean): void => {
        cancelTimer?.();
        queue?.delete(resume);
        this.#endPause = null;
        this.#setState('running');
        resolve(byQueue);
      };
      const resume = (): void => end(true);
      const cancelTimer =
        ms === undefined ? null : after(ms, () => batched(() => this.#endPause === end && end(false)));
      queue?.add(resume);
      this.#endPause = end;
      this.#setState(state);
    });
    this.throwIfCut();
    return wasCalled;
  }

  /** Returns whether it was held. */
  release(): boolean {
    const isHeld = this.entry.state === 'held';
    if (isHeld) this.#endPause?.(true);
    return isHeld;
  }

  /** Records what Noryo did. A later outcome does not overwrite the first, so a settlement outlasts the 500 after it. */
  processed(outcome: Outcome): void {
    if (outcome.kind === 'problem') {
      this.endedAs(outcome.status < 500 ? 'refused' : 'failed', outcome.code, outcome.detail);
    } else if (!this.entry.noryoDid) {
      this.entry.units = outcome.units;
      const did: NoryoDid = {
        outcome: outcome.kind,
        code: null,
        detail: null,
        response: outcome.body,
        afterMs: this.#ageMs(),
      };
      const wireResponse = this.channel.wireResponse?.(outcome);
      if (wireResponse !== undefined) did.wireResponse = wireResponse;
      this.entry.noryoDid = did;
    }
  }

  endedAs(outcome: NoryoDid['outcome'], code: string | null = null, detail: string | null = null): void {
    this.entry.noryoDid ??= { outcome, code, detail, response: null, afterMs: this.#ageMs() };
  }

  deliver(outcome: Outcome, fault?: DeliveryFault): void {
    if (!this.isClientWaiting) return;
    if (fault?.send === 'trickle') {
      this.#sent = this.channel.trickle(outcome, fault.overMs, () => {
        this.#saw('answer', outcome);
        this.finishIfDone();
      });
      return;
    }
    // Take the time before the write: the woken client may take the CPU, and our time would then be late.
    const afterMs = this.#ageMs();
    this.#sent = this.channel.deliver(outcome, fault);
    if (fault?.close === 'never') this.#setState('hung');
    else if (fault?.close) this.#saw(CLOSINGS[fault.close], null, afterMs);
    else this.#saw('answer', fault ? null : outcome, afterMs);
  }

  /** Ends the attempt where it stands. If it has not settled, it never will. */
  cut(): void {
    this.#isCut = true;
    this.endedAs('cut');
    this.#saw('reset', null);
    this.channel.close('reset');
    this.finishIfDone();
    this.#endPause?.(false);
  }

  throwIfCut(): void {
    if (this.#isCut) throw CUT;
  }

  finishIfDone(): void {
    if (this.isFinished) return;
    const isDone = this.entry.noryoDid !== null && !this.isClientWaiting;
    if (isDone) this.enter(this.entry.step);
    this.#setState(isDone ? 'finished' : this.entry.state);
  }

  /** A disconnect cancels nothing but the wait to deliver. */
  #onClientLeft(): void {
    if (this.isClientWaiting && this.entry.state !== 'hung') {
      // A failure that was decided earlier had yet to be sent.
      for (const hit of this.entry.effects)
        if (hit.effect === 'failed' || hit.effect === 'refused') hit.reached = false;
    }
    this.#saw('gave-up', null);
    if (this.entry.step === 'delivery' && this.#endPause) this.#endPause(false);
    else this.finishIfDone();
  }

  #setState(state: Attempt['state']): void {
    if (this.isFinished) return;
    this.entry.state = state;
    this.onChange(this);
  }

  #saw(outcome: ClientSaw['outcome'], answer: Outcome | null, afterMs = this.#ageMs()): void {
    if (!this.isClientWaiting) return;
    this.entry.clientSaw = {
      outcome,
      status: this.#sent.status,
      code: answer?.kind === 'problem' ? (this.#sent.code ?? answer.code) : null,
      fromGateway: outcome === 'answer' && answer === null,
      replayed: answer?.kind === 'replayed',
      deduplicated: answer?.kind === 'deduplicated',
      retryAfterMs: answer ? this.#sent.retryAfterMs : null,
      body: this.#sent.body,
      afterMs,
    };
  }

  #ageMs(): number {
    return Math.max(0, rounded(this.timeMs() - this.entry.arrivedMs));
  }
}
