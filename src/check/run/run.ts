import { once } from 'node:events';
import type { Signal } from '../../client/program.ts';
import type { Controls } from '../../control/controls.ts';
import type { Attempt, Stray } from '../../journal/attempt.ts';
import type { TimelineEvent } from '../../journal/timeline.ts';
import type { ClientRun } from '../../judge/history.ts';
import type { RowRecord } from '../../judge/rows/record.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { after, elapsedMs } from '../../time/real-time.ts';
import { Teardown } from '../teardown.ts';
import type { Member } from './client-process.ts';
import { Crew, type Sender } from './crew.ts';
import { LONGEST_TICK_MS, PARKED_WAIT_MS, RUNNING_WAIT_MS, TICK_MS } from './durations.ts';
import { progressOf } from './progress.ts';
import type { RunPlan } from './run-options.ts';
import { backsOff, type RunawayWatch } from './runaway-watch.ts';
import {
  firstState,
  hasService,
  type Input,
  isUnready,
  type Order,
  type Progress,
  type RunState,
  type Script,
} from './state.ts';
import { isLive, step } from './step.ts';
import { StruckAttempts } from './struck-attempts.ts';

/** Each kill grants the time limit anew, so a rule with no end would never let the run end. */
const MAX_KILLS = 25;
/** POSTs to a wrong path, with no attempt among them, after which there is nothing more to learn. */
const MAX_STRAYS = 100;

export interface RunParts {
  script: Script;
  plan: RunPlan;
  members: Member[];
  simulation: Simulation;
  controls: Controls;
  runaways: RunawayWatch;
  /** Ends the client, and rejects. */
  signal: AbortSignal;
  log(event: TimelineEvent): void;
  /** The trial so far, as the judge would fold it. */
  record(): RowRecord;
  /** Runs `--results`, if there is one. */
  readResults(env: Record<string, string>): Promise<void>;
  /** Keeps the evidence as it stands, and then disarms every rule. */
  lift(run: ClientRun): void;
}

/** One go at the client's work. It owns the clock and the processes, tells `step` what happens, and does as it says. */
export class Run {
  #state: RunState;
  readonly #progress: Progress;
  readonly #orders: Order[] = [];
  readonly #crew: Crew;
  readonly #attempts: Attempt[] = [];
  readonly #struck: StruckAttempts;
  readonly #startMs = elapsedMs();
  #clock = { nowMs: 0, readMs: this.#startMs };
  #record: RowRecord | null = null;
  /** How things stood when the results were last read. */
  #lastRead: ClientRun | undefined;
  #strayCount = 0;
  #wake = (): void => {};

  constructor(private readonly parts: RunParts) {
    this.#state = firstState(parts.script);
    this.#struck = new StruckAttempts(parts.controls);
    this.#crew = new Crew(parts.members, parts.log, (input) => {
      if (input.type === 'exited' && input.wasKilled) parts.plan.beforeRestart?.();
      this.#tell(input);
    });
    const record = (): RowRecord => {
      this.#record ??= parts.record();
      return this.#record.later ?? this.#record;
    };
    this.#progress = progressOf(record, () => parts.controls.runningCount() > 0, hasService(this.#state));
  }

  /** Starts the client's processes, waits for the end, and leaves none of them running. */
  async play(): Promise<ClientRun> {
    const { simulation, script, signal } = this.parts;
    const teardown = new Teardown();
    teardown.add(() => this.#settle());
    this.#crew.stopWith(teardown);
    teardown.listen(simulation.events, 'arrived', (attempt: Attempt) => this.#onArrived(attempt));
    teardown.listen(simulation.events, 'finished', ({ units }: Attempt) =>
      this.#tell({ type: 'finished', wasBilled: units > 0 }),
    );
    teardown.listen(simulation.events, 'stray', (stray: Stray) => this.#onStray(stray));
    teardown.listen(simulation.events, 'moved', (attempt: Attempt) => this.#onMoved(attempt));
    await teardown.after(async () => {
      if (script.failure?.isUnseen) this.beginTrouble();
      this.#tell({ type: 'tick' });
      while (this.#state.phase !== 'over') {
        signal.throwIfAborted();
        if (this.#crew.failure) throw this.#crew.failure.error;
        const order = this.#orders.shift();
        await (order ? this.#obey(order) : this.#tick());
      }
    });
    signal.throwIfAborted();
    return { ...(this.#lastRead as ClientRun), attempts: this.#attempts, stoppedBy: this.#state.stoppedBy };
  }

  /** The trouble has begun, though no fault has hit an attempt. */
  beginTrouble(): void {
    this.#tell({ type: 'trouble' });
  }

  get isStoppingServices(): boolean {
    return this.#state.phase === 'over' && hasService(this.#state);
  }

  /** Who made an attempt that is still in flight. Null if the system cannot tell. */
  senderOf(attempt: Attempt): Sender | null {
    const connection = this.parts.simulation.connectionOf(attempt);
    return connection && this.#crew.senderOn(connection);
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
    const { member, caller } = this.senderOf(during) ?? {};
    if (member && caller?.place === 'leader') return this.signal(member.name, 'SIGKILL', during);
    const process = member && this.#mayStrike(member.name) && this.#crew.get(member.name);
    if (!process || caller?.place !== 'descendant') return null;
    this.#struck.add(during, { hasSuccessor: true });
    const gone = process.killChild(caller.kill, during.requestId);
    this.#tell({ type: 'child-killed' });
    return gone.then(() => true);
  }

  #mayStrike(name: string): boolean {
    const { status } = this.#state.processes.find((one) => one.name === name) ?? {};
    const isAboutToStart = this.#orders.some((order) => order.type === 'start' && order.name === name);
    const isRunning = (status === 'up' || status === 'starting') && !isAboutToStart;
    return isRunning && isLive(this.#state) && this.#state.kills < MAX_KILLS;
  }

  #tell(input: Input): void {
    const readMs = elapsedMs();
    this.#clock = { nowMs: this.#clock.nowMs + Math.min(readMs - this.#clock.readMs, LONGEST_TICK_MS), readMs };
    const { script } = this.parts;
    const { state, orders } = step(this.#state, input, { script, progress: this.#progress, nowMs: this.#clock.nowMs });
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
    const { plan, runaways, log, lift } = this.parts;
    switch (order.type) {
      case 'start':
        this.#struck.noteStart();
        return this.#crew.start(order.name);
      case 'resume':
        return this.#crew.get(order.name)?.signal('SIGCONT');
      case 'forget-attempts':
        return runaways.forget();
      case 'heal':
        log({ atMs: elapsedMs(), kind: 'failure-ended', text: 'the failure ended' });
        await plan.failure?.end();
        this.#record = null;
        return;
      case 'lift':
        return lift(this.#lastRead as ClientRun);
      case 'read':
        return this.#read();
    }
  }

  /** A service is still running, since the results may have to be asked of it. */
  async #read(): Promise<void> {
    const { members, readResults } = this.parts;
    const { processes } = this.#state;
    this.#lastRead = this.#summary();
    await this.#crew.stopCommands();
    if (!hasService(this.#state)) await this.#settle();
    const working = processes.findIndex(({ status }) => status === 'up');
    await readResults((members[Math.max(0, working)] as Member).launch.env);
    this.#record = this.parts.record();
    this.#tell({ type: 'read', isLacking: this.#record.lacks.size > 0 });
  }

  #onArrived(attempt: Attempt): void {
    this.#attempts.push(attempt);
    const sender = this.parts.members.some(({ replica }) => replica > 1) ? this.senderOf(attempt) : null;
    if (sender && sender.caller.place !== 'outside') attempt.replica = sender.member.replica;
    this.#tell({ type: 'arrived' });
    this.#struck.release(attempt);
    const runaway = this.parts.runaways.note(attempt);
    if (runaway) this.#tell({ type: 'runaway', backsOff: backsOff(runaway) });
  }

  #onMoved({ effects }: Attempt): void {
    this.#record = null;
    if (effects.length > 0 && this.#state.troubleSinceMs === null) this.beginTrouble();
  }

  #onStray({ method }: Stray): void {
    const isLast = method === 'POST' && ++this.#strayCount === MAX_STRAYS;
    if (isLast && this.#attempts.length === 0) this.#tell({ type: 'too-many-strays' });
  }

  /** Resolves once the attempts that have outlived the client have finished too. */
  async #settle(): Promise<void> {
    const { controls, signal } = this.parts;
    if (signal.aborted) return;
    this.#struck.release();
    const waiting = new AbortController();
    const quiet = controls.waitForQuiet(RUNNING_WAIT_MS, PARKED_WAIT_MS);
    await Promise.race([quiet, once(signal, 'abort', { signal: waiting.signal })]).finally(() => waiting.abort());
  }

  #summary(): ClientRun {
    const { exitCode, stoppedBy, isSupervised } = this.#state;
    const isService = hasService(this.#state);
    return {
      attempts: [...this.#attempts],
      exitCode,
      stoppedBy,
      isService,
      isSupervised,
      neverReady: isUnready(this.#state) ? this.#crew.readyOutput() : null,
      // Copies, since the journal will say that the client gave up, when it was we who stopped it.
      hung: this.#attempts.flatMap((attempt) => (attempt.state === 'hung' ? { ...attempt } : [])),
      runaway: stoppedBy === 'max-attempts' ? this.parts.runaways.latest : [],
      durationMs: elapsedMs() - this.#startMs,
    };
  }
}
