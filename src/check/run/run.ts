import { once } from 'node:events';
import { after, elapsedMs } from '../../base/time/real-time.ts';
import type { ClientRun } from '../../judge/history.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import { gotResult } from '../../judge/what-client-knew.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { LineContext } from '../lines/run-line.ts';
import { Teardown } from '../teardown.ts';
import type { Signal } from '../worker/program.ts';
import { AttemptWatch, failureBegan } from './attempt-watch.ts';
import type { Member } from './client-process.ts';
import { Crew } from './crew.ts';
import { SPARE_TIME_MS, TICK_MS, WATCH_MS } from './durations.ts';
import { progressOf } from './progress.ts';
import { QueueWatch } from './queue-watch.ts';
import type { RunParts } from './run-parts.ts';
import { firstState, hasService, type Input, type Order, type Progress, type RunState, triesOf } from './state.ts';
import { isLive, step } from './step.ts';
import { StruckAttempts } from './struck-attempts.ts';

/** A late tick moves the run's clock by at most this many ticks: if we were starved of the processor, so was the client. */
const LONGEST_IN_TICKS = 4;
/** Each kill grants the time limit anew, so a rule with no end would never let the run end. */
const MAX_KILLS = 25;

/** One go at the client's work. It owns the clock and the processes, tells `step` what happens, and does as it says. */
export class Run {
  readonly watch: AttemptWatch;
  #state: RunState;
  readonly #progress: Progress;
  readonly #orders: Order[] = [];
  readonly #crew: Crew;
  readonly #queue: QueueWatch;
  readonly #struck: StruckAttempts;
  readonly #startMs = elapsedMs();
  #clock = { nowMs: 0, readMs: this.#startMs };
  #record: RowRecord | null = null;
  /** How things stood when the results were last read. */
  #lastRead: ClientRun | undefined;
  #wake = (): void => {};

  constructor(private readonly parts: RunParts) {
    this.#state = firstState(parts.config);
    this.#struck = new StruckAttempts(parts.controls);
    this.#crew = new Crew(parts.members, parts.log, (input) => {
      if (input.type === 'exited' && input.wasKilled) parts.plan.beforeRestart?.();
      this.#tell(input);
    });
    this.#queue = new QueueWatch(
      parts,
      () => this.#lineContext(),
      parts.log,
      (input) => this.#tell(input),
    );
    this.watch = new AttemptWatch(
      parts,
      this.#crew,
      () => this.#state,
      (input) => this.#tell(input),
    );
    const record = (): RowRecord => {
      this.#record ??= parts.record();
      return this.#record;
    };
    this.#progress = progressOf(record, () => parts.controls.runningCount() > 0);
  }

  /** Starts the client's processes, waits for the end, and leaves none of them running. */
  async play(): Promise<ClientRun> {
    const { simulation, signal } = this.parts;
    const outcome = (): ClientRun => ({
      ...(this.#lastRead as ClientRun),
      attempts: this.watch.attempts,
      stoppedBy: this.#state.stoppedBy,
    });
    const teardown = new Teardown();
    teardown.add(() => this.#settle());
    teardown.add(() => this.#queue.ended());
    this.#crew.stopWith(teardown);
    teardown.listen(simulation.events, 'moved', () => {
      this.#record = null;
    });
    this.watch.listenUntil(teardown);
    teardown.listen(simulation.events, 'arrived', (attempt: Attempt) => this.#struck.release(attempt));
    await teardown.after(async () => {
      if (this.#state.failure) this.parts.log(failureBegan(elapsedMs()));
      this.#tell({ type: 'tick' });
      while (this.#state.phase !== 'over') {
        signal.throwIfAborted();
        const failure = this.#crew.failure ?? this.#queue.failure;
        if (failure) throw failure.error;
        const order = this.#orders.shift();
        await (order ? this.#obey(order) : this.#tick());
      }
      await this.parts.conclude(outcome(), this.#lineContext());
    });
    signal.throwIfAborted();
    return outcome();
  }

  get isStoppingServices(): boolean {
    return this.#state.phase === 'over' && hasService(this.#state);
  }

  /**
   * Signals a process, and all that it has started. Null if it is not running, or is dying already. Otherwise it
   * resolves once the process has gone, with whether a kill was what ended it.
   */
  signal(name: string, signal: Signal, during?: Attempt): Promise<boolean> | null {
    const process = this.#crew.get(name);
    if (!process || !this.#mayStrike(name)) return null;
    process.signal(signal, during?.requestId);
    if (during) this.#struck.add(during, { hasSuccessor: false });
    this.#tell({ type: 'signalled', name, signal });
    return process.exited.then(
      ({ wasKilled }) => wasKilled,
      () => false,
    );
  }

  /** The same for SIGKILL, to nothing but the process that made this attempt. */
  killSender(during: Attempt): Promise<boolean> | null {
    const { member, caller } = this.watch.senderOf(during) ?? {};
    if (member && caller?.place === 'leader') return this.signal(member.name, 'SIGKILL', during);
    const process = member && this.#mayStrike(member.name) && this.#crew.get(member.name);
    if (!process || caller?.place !== 'descendant') return null;
    this.#struck.add(during, { hasSuccessor: true });
    const gone = process.killChild(caller.kill, during.requestId);
    this.#tell({ type: 'child-killed' });
    return gone.then(() => true);
  }

  /** Tells it of something that a trial has done. */
  note(type: 'store-failed' | 'store-mended' | 'excused'): void {
    this.parts.runaways.forget();
    this.#tell({ type });
  }

  /** The process ids of the programs that do the work. */
  workerProcessIds(): number[] {
    return this.parts.members.flatMap(
      ({ name, makesCalls }) => (makesCalls && this.#crew.get(name)?.processIds()) || [],
    );
  }

  #mayStrike(name: string): boolean {
    const { status } = this.#state.processes.find((one) => one.name === name) ?? {};
    const isAboutToStart = this.#orders.some((order) => order.type === 'start' && order.name === name);
    const isRunning = (status === 'up' || status === 'starting') && !isAboutToStart;
    return isRunning && isLive(this.#state) && this.#state.kills < MAX_KILLS;
  }

  #tell(input: Input): void {
    const readMs = elapsedMs();
    this.#clock = {
      nowMs: this.#clock.nowMs + Math.min(readMs - this.#clock.readMs, LONGEST_IN_TICKS * TICK_MS),
      readMs,
    };
    const { config } = this.parts;
    const { state, orders } = step(this.#state, input, { config, progress: this.#progress, nowMs: this.#clock.nowMs });
    this.#state = state;
    this.#orders.push(...orders);
    if (orders.length > 0) this.#wake();
  }

  async #tick(): Promise<void> {
    await new Promise<void>((resolve) => {
      const cancel = after(TICK_MS, resolve);
      this.#wake = () => {
        cancel();
        resolve();
      };
    });
    this.#tell({ type: 'tick' });
  }

  async #obey(order: Order): Promise<void> {
    const { runaways, log, mend, plan } = this.parts;
    switch (order.type) {
      case 'start':
        if (!this.#crew.get(order.name) && this.parts.members.at(-1)?.name === order.name) await plan.beforeCommand?.();
        runaways.forget();
        this.#struck.successorIsStarting();
        return this.#crew.start(order.name);
      case 'resume':
        return this.#crew.get(order.name)?.signal('SIGCONT');
      case 'terminate':
        return void this.signal(order.name, 'SIGTERM');
      case 'mend':
        log({ atMs: elapsedMs(), kind: 'failure-ended', text: 'the failure ended' });
        runaways.forget();
        return mend();
      case 'count':
        return this.#queue.startCount();
      case 'recover':
        return this.#queue.startRecovery();
      case 'read':
        return this.#read();
    }
  }

  /** Stops the commands and reads the results. Services stay up, since `--results` may query them. */
  async #read(): Promise<void> {
    const summary = this.#summary();
    await this.#crew.stopCommands();
    await this.#queue.ended();
    // The last count may be old, and it decides between late and lost.
    const isOpen = (summary.stoppedBy === 'time-limit' && !summary.neverReady) || summary.stoppedBy === 'waiting';
    this.#lastRead = isOpen ? { ...summary, pending: await this.#queue.count() } : summary;
    if (!hasService(this.#state)) await this.#settle();
    await this.parts.readResults(this.#lineContext());
    this.#record = this.parts.record();
    const { lacks, history } = this.#record;
    this.#tell({
      type: 'read',
      isLacking: lacks.size > 0 || Boolean(history.results?.failure && history.attempts.some(gotResult)),
    });
  }

  /** A line gets the variables of a replica that is up, whose port it may need. */
  #lineContext(): LineContext {
    const working = this.#state.processes.findIndex((one) => one.status === 'up' && !one.isPaused);
    const context = this.parts.lineContext((this.parts.members[Math.max(0, working)] as Member).env);
    // A run that is being read wakes nobody.
    const isClientPaused = (): boolean => isLive(this.#state) && this.#state.processes.some(({ isPaused }) => isPaused);
    return { ...context, isClientPaused };
  }

  /** Resolves once the attempts that have outlived the client have finished too. */
  async #settle(): Promise<void> {
    const { controls, signal } = this.parts;
    if (signal.aborted) return;
    this.#struck.release();
    const waiting = new AbortController();
    const quiet = controls.waitForQuiet(SPARE_TIME_MS, WATCH_MS);
    await Promise.race([quiet, once(signal, 'abort', { signal: waiting.signal })]).finally(() => waiting.abort());
  }

  #summary(): ClientRun {
    const { exitCode, stoppedBy, isSupervised, failure, readySinceMs, kills } = this.#state;
    const isService = hasService(this.#state);
    return {
      attempts: [...this.watch.attempts],
      exitCode,
      stoppedBy,
      isService,
      isSupervised,
      neverReady: isService && readySinceMs === null && kills === 0 ? this.#crew.unready() : null,
      pending: this.#state.pending.count,
      fruitlessRecoveries: triesOf({ state: this.#state, progress: this.#progress }).recoveries,
      outlastedFailure: failure?.wasOutlasted ?? false,
      // Copies, since the journal will say that the client gave up, when it was we who stopped it.
      hung: this.watch.attempts.flatMap((attempt) => (attempt.state === 'hung' ? { ...attempt } : [])),
      runaway: this.watch.runaway,
      durationMs: elapsedMs() - this.#startMs,
    };
  }
}
