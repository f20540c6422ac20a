import type { Outcome } from '../contract/backend.ts';
import type { Call } from '../contract/call.ts';
import type { WireFault } from '../faults/fault.ts';
import type { Attempt, ClientSaw, NoryoDid, Step } from '../journal/attempt.ts';
import { elapsedMs, isoTime, wallMs } from '../time/real-time.ts';
import type { Sent, Wire } from './wire.ts';

const NOTHING_SENT: Sent = { status: null, body: '', retryAfterMs: null };
const CLOSINGS = { reset: 'reset', clean: 'closed' } as const;

/** Keeps an attempt's entry in the journal true as the attempt goes along. */
export class AttemptRecorder {
  readonly attempt: Attempt;
  readonly #onChange: (attempt: Attempt) => void;
  #stepBeganMs = elapsedMs();
  #sent = NOTHING_SENT;

  /** `onChange` is last called when the attempt has finished. */
  constructor(call: Call, sequence: number, clockMs: number, onChange: (attempt: Attempt) => void) {
    this.#onChange = onChange;
    this.attempt = {
      sequence,
      requestId: call.requestId,
      workspace: call.scope.workspace,
      environment: call.scope.environment,
      time: isoTime(wallMs()),
      arrivedMs: rounded(this.#stepBeganMs),
      clockMs,
      route: call.route,
      path: call.path,
      key: call.key,
      transactionId: call.transactionId,
      descriptor: call.descriptor,
      body: call.text,
      requestHash: call.requestHash,
      inputHash: call.inputHash,
      state: 'running',
      step: 'arrival',
      stepMs: { arrival: 0, waiting: 0, engine: 0, settlement: 0, delivery: 0 },
      faults: [],
      clientSaw: null,
      noryoDid: null,
      units: 0,
    };
  }

  enter(step: Step): void {
    const nowMs = elapsedMs();
    this.attempt.stepMs[this.attempt.step] = rounded(nowMs - this.#stepBeganMs);
    this.attempt.step = step;
    this.#stepBeganMs = nowMs;
  }

  setState(state: Attempt['state']): void {
    if (this.attempt.state === 'finished') return;
    this.attempt.state = state;
    this.#onChange(this.attempt);
  }

  /** The first word stands: a settlement is what Noryo did, whatever answer follows it. */
  processed(outcome: Outcome): void {
    if (outcome.kind === 'problem') {
      this.ended(outcome.status < 500 ? 'refused' : 'failed', outcome.code, outcome.detail);
    } else if (this.attempt.noryoDid === null) {
      this.attempt.units = outcome.units;
      this.attempt.noryoDid = {
        outcome: outcome.kind,
        code: null,
        detail: null,
        response: outcome.body,
        afterMs: this.#ageMs(),
      };
    }
  }

  ended(outcome: NoryoDid['outcome'], code: string | null = null, detail: string | null = null): void {
    this.attempt.noryoDid ??= { outcome, code, detail, response: null, afterMs: this.#ageMs() };
  }

  deliver(wire: Wire, outcome: Outcome, fault?: WireFault): void {
    if (this.attempt.clientSaw !== null) return;
    // Timed before the write, which wakes the client and may keep us off the processor while its Retry-After runs.
    const afterMs = this.#ageMs();
    this.#sent = wire.deliver(outcome, fault);
    if (fault?.close === 'never') this.setState('hung');
    else if (fault?.close) this.#saw(CLOSINGS[fault.close], null, afterMs);
    else this.#saw('answer', fault ? null : outcome, afterMs);
  }

  closed(how: 'reset' | 'clean'): void {
    this.#saw(CLOSINGS[how], null);
  }

  clientLeft(): void {
    this.#saw('gave-up', null);
  }

  finishIfDone(): void {
    const { clientSaw, noryoDid, step, state } = this.attempt;
    if (state === 'finished') return;
    const isDone = clientSaw !== null && noryoDid !== null;
    if (isDone) this.enter(step);
    this.setState(isDone ? 'finished' : state);
  }

  #saw(outcome: ClientSaw['outcome'], answer: Outcome | null, afterMs = this.#ageMs()): void {
    this.attempt.clientSaw ??= {
      outcome,
      status: this.#sent.status,
      code: answer?.kind === 'problem' ? answer.code : null,
      replayed: answer?.kind === 'replayed',
      deduplicated: answer?.kind === 'deduplicated',
      retryAfterMs: answer ? this.#sent.retryAfterMs : null,
      body: this.#sent.body,
      afterMs,
    };
  }

  #ageMs(): number {
    return Math.max(0, rounded(elapsedMs() - this.attempt.arrivedMs));
  }
}

function rounded(ms: number): number {
  return Math.round(ms * 100) / 100;
}
