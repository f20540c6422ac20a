import { parseDuration } from '../base/time/duration.ts';
import type { Backend, Outcome, Resolution } from '../noryo/contract/backend.ts';
import type { Call } from '../noryo/contract/call.ts';
import { createEnrichment } from '../noryo/contract/create-enrichment.ts';
import { busy, INTERNAL_ERROR, type Problem } from '../noryo/contract/problem.ts';
import { refreshEnrichment } from '../noryo/contract/refresh-enrichment.ts';
import { type MerchantUse, resolutionOf } from '../noryo/engine/merchants.ts';
import { NOT_FOUND, partialOf, resolveDescriptor } from '../noryo/engine/resolve-descriptor.ts';
import type { SqliteStore } from '../noryo/store/sqlite-store.ts';
import type { Clocks } from './clocks.ts';
import type { Point } from './faults/fault.ts';
import type { DueRule, FaultPlan } from './faults/fault-plan.ts';
import { CUT, type LiveAttempt } from './live-attempt.ts';
import { type FaultOutcome, type KillClient, meetFaults } from './meet-faults.ts';
import { simulatorError } from './simulator-error.ts';
import type { Workspace } from './workspace.ts';

const NO_FAULT: FaultOutcome = {};

/** What every workspace's attempts share. */
export interface SharedServices {
  store: SqliteStore;
  clocks: Clocks;
  merchantUse: MerchantUse | undefined;
  nameSuffixes?: Partial<Record<Resolution['status'], string>>;
  killClient?: KillClient;
  onCrash(error: unknown): void;
}

/** Takes one attempt from arrival to delivery. It is the contract's backend, with the faults built in. */
export class Passage implements Backend {
  readonly store: SqliteStore;
  readonly #plan: FaultPlan | null;

  constructor(
    private readonly call: Call,
    private readonly workspace: Workspace,
    private readonly attempt: LiveAttempt,
    private readonly services: SharedServices,
  ) {
    this.store = services.store;
    this.#plan = workspace.scheduler.plan(attempt.entry, workspace.config.seed);
  }

  async run(): Promise<void> {
    this.attempt.begin();
    try {
      await this.#travel();
    } catch (error) {
      if (error !== CUT) this.#crash(error);
    }
    this.#plan?.giveBack();
    this.attempt.finishIfDone();
  }

  async #travel(): Promise<void> {
    const { call, attempt } = this;
    const turnedAway = (await this.#meet('arrival')).failure;
    if (turnedAway?.delivery) {
      attempt.endedAs('dropped');
      return attempt.deliver(INTERNAL_ERROR, turnedAway.delivery);
    }
    const process = call.route === 'create' ? createEnrichment : refreshEnrichment;
    const outcome = turnedAway?.problem ?? (await process(call, this));
    attempt.processed(outcome);
    attempt.deliver(outcome, (await this.#meet('delivery', outcome.kind !== 'problem')).failure?.delivery);
  }

  nowMs(): number {
    return this.services.clocks.nowMs(this.workspace.name);
  }

  async holdingKey(key: string, work: () => Promise<Outcome>): Promise<Outcome> {
    const { keys } = this.workspace;
    const { settings } = this.workspace.config;
    const scopedKey = `${this.call.scope.environment} ${key}`;
    this.attempt.throwIfCut();
    const queue = keys.take(scopedKey);
    if (queue) {
      this.attempt.enter('waiting');
      const isTaken = await this.attempt.pause('waiting', { queue, ms: parseDuration(settings.keyWaitBound) });
      if (!isTaken) return busy({ ms: parseDuration(settings.retryAfter), as: 'seconds' });
    }
    try {
      this.attempt.throwIfCut();
      return await work();
    } finally {
      keys.release(scopedKey);
    }
  }

  async resolve(descriptor: string): Promise<Resolution | Problem> {
    const { failure, result } = await this.#meet('engine');
    if (failure?.problem) return failure.problem;
    if (result === 'not_found') return NOT_FOUND;
    const found = this.#lookUp(descriptor);
    const resolution = result === 'partial' ? partialOf(found) : found;
    const { status, merchant } = resolution;
    const suffix = this.services.nameSuffixes?.[status];
    return suffix && merchant ? { ...resolution, merchant: { ...merchant, name: merchant.name + suffix } } : resolution;
  }

  #lookUp(descriptor: string): Resolution {
    const entry = this.workspace.config.merchants?.find(descriptor) ?? this.services.merchantUse?.find(descriptor);
    if (!entry) return resolveDescriptor(descriptor);
    const { enrichmentId } = this.call;
    const nthRefresh = enrichmentId !== null && entry.refreshes ? this.store.refreshCount(enrichmentId) + 1 : 0;
    return resolutionOf(entry, nthRefresh);
  }

  async settle(write: () => Outcome): Promise<Outcome> {
    const { failure } = await this.#meet('settlement');
    if (failure && !failure.settles) return failure.problem ?? INTERNAL_ERROR;
    const outcome = await this.store.settlements.write(() => {
      this.attempt.throwIfCut();
      return write();
    });
    this.attempt.processed(outcome);
    return failure?.problem ?? outcome;
  }

  #meet(point: Exclude<Point, 'connection'>, hasResult = false): FaultOutcome | Promise<FaultOutcome> {
    this.attempt.throwIfCut();
    if (point !== 'arrival') this.attempt.enter(point);
    const due = this.#plan?.reach(point);
    if (!due?.length && !this.attempt.chosenEnd) return NO_FAULT;
    const context = {
      settings: this.workspace.config.settings,
      hasTransactionId: this.call.transactionId !== null,
      hasResult,
    };
    return meetFaults(this.#withChosenEnd(point, due), this.attempt, context, this.services.killClient);
  }

  /** The UI can choose a fault while a `hold` among `due` has the attempt, so that fault is read last. */
  *#withChosenEnd(point: Point, due: DueRule[] = []): Iterable<DueRule> {
    yield* due;
    if (this.attempt.chosenEnd?.armed.entry.point === point) yield this.attempt.chosenEnd;
  }

  #crash(error: unknown): void {
    const problem = simulatorError(error);
    this.attempt.endedAs('crashed', problem.code, problem.detail);
    this.attempt.deliver(problem);
    this.services.onCrash(error);
  }
}
