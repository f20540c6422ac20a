import type { Backend, Outcome, Resolution } from '../contract/backend.ts';
import type { Call } from '../contract/call.ts';
import { createEnrichment } from '../contract/create-enrichment.ts';
import { busy, INTERNAL_ERROR, type Problem } from '../contract/problem.ts';
import { refreshEnrichment } from '../contract/refresh-enrichment.ts';
import { NOT_FOUND, partialOf, resolveDescriptor } from '../engine/resolve-descriptor.ts';
import type { Point } from '../faults/fault.ts';
import type { FaultPlan } from '../faults/fault-plan.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { SqliteStore } from '../store/sqlite-store.ts';
import { parseDuration } from '../time/duration.ts';
import type { AttemptRecorder } from './attempt-recorder.ts';
import type { Clocks } from './clocks.ts';
import { type FaultOutcome, meetFaults } from './meet-faults.ts';
import { Pauser } from './pauser.ts';
import { simulatorError } from './simulator-error.ts';
import type { Wire } from './wire.ts';
import type { Workspace } from './workspace.ts';

const NO_FAULT: FaultOutcome = {};
/** Unwinds an attempt that a reset or a shutdown has cut. */
const CUT = Symbol('cut');

export interface SharedServices {
  store: SqliteStore;
  clocks: Clocks;
  onCrash(error: unknown): void;
}

/** One attempt on its way from arrival to delivery: the contract's backend, with the faults built in. */
export class Passage implements Backend {
  readonly store: SqliteStore;
  readonly attempt: Attempt;
  readonly #pauser = new Pauser();
  readonly #plan: FaultPlan | null;
  #isCut = false;
  #isRunning = true;

  constructor(
    private readonly call: Call,
    private readonly workspace: Workspace,
    private readonly recorder: AttemptRecorder,
    private readonly wire: Wire,
    private readonly services: SharedServices,
  ) {
    this.store = services.store;
    this.attempt = recorder.attempt;
    this.#plan = workspace.scheduler.plan(recorder.attempt, workspace.seed);
  }

  async run(): Promise<void> {
    this.workspace.inFlight.push(this);
    this.wire.onClosed(() => this.#onClosed());
    try {
      await this.#travel();
    } catch (error) {
      if (error !== CUT) this.#crash(error);
    }
    this.#isRunning = false;
    this.#plan?.giveBack();
    this.#finishIfDone();
  }

  async #travel(): Promise<void> {
    const dropped = (await this.#meet('arrival')).failure?.wire?.close;
    if (dropped && dropped !== 'never') {
      this.recorder.ended('dropped');
      return this.#close(dropped);
    }
    const process = this.call.route === 'create' ? createEnrichment : refreshEnrichment;
    const outcome = await process(this.call, this);
    this.recorder.processed(outcome);
    this.recorder.deliver(this.wire, outcome, (await this.#meet('delivery')).failure?.wire);
  }

  nowMs(): number {
    return this.services.clocks.nowMs(this.workspace.name);
  }

  async holdingKey(key: string, work: () => Promise<Outcome>): Promise<Outcome> {
    const { keys, settings } = this.workspace;
    const scopedKey = `${this.call.scope.environment} ${key}`;
    this.#stopIfCut();
    const queue = keys.take(scopedKey);
    if (queue) {
      this.recorder.enter('waiting');
      const isTaken = await this.#park('waiting', queue, parseDuration(settings.keyWaitBound));
      if (!isTaken) return busy({ ms: parseDuration(settings.retryAfter), as: 'seconds' });
    }
    try {
      this.#stopIfCut();
      return await work();
    } finally {
      keys.release(scopedKey);
    }
  }

  async resolve(descriptor: string): Promise<Resolution | Problem> {
    const { failure, result } = await this.#meet('engine');
    if (failure?.problem) return failure.problem;
    if (result === 'not_found') return NOT_FOUND;
    const resolution = resolveDescriptor(descriptor);
    return result === 'partial' ? partialOf(resolution) : resolution;
  }

  async settle(write: () => Outcome): Promise<Outcome> {
    const { failure } = await this.#meet('settlement');
    if (failure && !failure.settles) return failure.problem ?? INTERNAL_ERROR;
    const outcome = await this.store.settlements.write(() => {
      this.#stopIfCut();
      return write();
    });
    this.recorder.processed(outcome);
    return failure?.problem ?? outcome;
  }

  /** Ends the attempt where it stands. If it has not settled, it never will. */
  cut(): void {
    this.#isCut = true;
    this.recorder.ended('cut');
    this.#close('reset');
    this.#finishIfDone();
    this.#pauser.interrupt();
  }

  #meet(point: Point): FaultOutcome | Promise<FaultOutcome> {
    this.#stopIfCut();
    if (point !== 'arrival') this.recorder.enter(point);
    const due = this.#plan?.reach(point);
    if (!due?.length) return NO_FAULT;

    const { attempt } = this;
    // Keeping back an answer means nothing once the client has left.
    const isWorthWaiting = (): boolean => point !== 'delivery' || attempt.clientSaw === null;
    return meetFaults(due, {
      settings: this.workspace.settings,
      hasTransactionId: attempt.transactionId !== null,
      onFired: (fault) => attempt.faults.push(fault),
      hold: async (queue) => void (isWorthWaiting() && (await this.#park('held', queue))),
      delay: async (ms) => void (isWorthWaiting() && (await this.#park('running', undefined, ms))),
    });
  }

  async #park(state: 'running' | 'waiting' | 'held', queue?: Set<() => void>, ms?: number): Promise<boolean> {
    const pause = this.#pauser.pause({ ms, queue, onEnd: () => this.recorder.setState('running') });
    this.recorder.setState(state);
    const wasCalled = await pause;
    this.#stopIfCut();
    return wasCalled;
  }

  #close(how: 'reset' | 'clean'): void {
    this.recorder.closed(how);
    this.wire.close(how);
  }

  /** A disconnect cancels nothing but the wait to deliver. */
  #onClosed(): void {
    this.recorder.clientLeft();
    if (this.#isRunning && this.attempt.step === 'delivery') this.#pauser.interrupt();
    else this.#finishIfDone();
  }

  #crash(error: unknown): void {
    const problem = simulatorError(error);
    this.recorder.ended('crashed', problem.code, problem.detail);
    this.recorder.deliver(this.wire, problem);
    this.services.onCrash(error);
  }

  #finishIfDone(): void {
    this.recorder.finishIfDone();
    const place = this.attempt.state === 'finished' ? this.workspace.inFlight.lastIndexOf(this) : -1;
    if (place >= 0) this.workspace.inFlight.splice(place, 1);
  }

  #stopIfCut(): void {
    if (this.#isCut) throw CUT;
  }
}
