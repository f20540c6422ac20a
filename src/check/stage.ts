import { formatDuration } from '../base/time/duration.ts';
import { elapsedMs } from '../base/time/real-time.ts';
import type { ClientRun, History } from '../judge/history.ts';
import { shouldBeComplete } from '../judge/questions/finished.ts';
import { recordOf } from '../judge/rows/record.ts';
import { Controls } from '../server/control/controls.ts';
import type { RunningServer } from '../server/http/start-server.ts';
import type { Credentials } from '../server/http/tls/credentials.ts';
import type { Rule, RuleStatus } from '../simulator/faults/rule.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import type { StoreFailure, TimelineEvent } from '../simulator/journal/timeline.ts';
import { ALL } from '../simulator/workspaces.ts';
import { Chronicle } from './chronicle.ts';
import type { LineContext } from './lines/run-line.ts';
import { failedAssertions, runSetUp } from './lines/trial-lines.ts';
import { readResults } from './results/read-results.ts';
import type { Member } from './run/client-process.ts';
import { membersOf, nameOf } from './run/members.ts';
import { Run } from './run/run.ts';
import { configFor } from './run/run-config.ts';
import type { Baseline, RunOptions, RunPlan } from './run/run-options.ts';
import { RunawayWatch } from './run/runaway-watch.ts';
import type { Sandbox } from './sandbox.ts';
import type { Program, Signal } from './worker/program.ts';
import { Transcript } from './worker/transcript.ts';

export interface StageOptions extends RunOptions {
  /** Resets the client's own state. */
  before?: Program;
  /** Prints what the client has stored. */
  results?: Program;
  /** The user's own invariants. */
  assertions?: Program[];
  expectedUnits?: number;
  https?: Credentials;
}

/** What a trial plays on: a fresh simulator, and the client to run against it. */
export class Stage {
  readonly controls: Controls;
  /** The simulator's. */
  readonly events: RunningServer['simulation']['events'];
  readonly chronicle: Chronicle;
  readonly transcript = new Transcript();
  readonly notes: string[] = [];
  /** What the trial could not stage, and the cure, a sentence each. */
  readonly unstaged: string[] = [];
  /** Set if the run showed that the trial does not apply to this client. */
  skipReason: string | null = null;
  /** In `happy-path`, which process made the first call. */
  callerPlace: Baseline['callerPlace'] = null;
  /** Told of what happens to the client's processes. */
  onEvent?: (event: TimelineEvent) => void;
  /** The run that is going on. */
  current: Run | null = null;
  #plan: RunPlan = {};
  #isPrepared = false;

  constructor(
    readonly server: RunningServer,
    readonly sandbox: Sandbox,
    /** Null in `happy-path` itself. */
    readonly baseline: Baseline | null,
    private readonly options: StageOptions & Partial<Pick<History, 'isUntrusted' | 'needsResults'>>,
  ) {
    this.events = server.simulation.events;
    this.controls = new Controls(server.simulation, ALL);
    this.chronicle = new Chronicle(server.simulation, this.controls, {
      baseline: baseline?.attempts ?? null,
      expectedUnits: options.expectedUnits ?? null,
      hasOwnTimeLimit: options.timeLimitMs !== undefined,
      hasReruns: options.reruns > 0,
      killsReachCaller: baseline?.callerPlace ? baseline.callerPlace !== 'outside' : null,
      isUntrusted: options.isUntrusted ?? false,
      needsResults: options.needsResults ?? false,
      unstaged: this.unstaged,
    });
    if (baseline) return;
    this.events.once('arrived', (attempt) => {
      this.callerPlace = this.current?.watch.senderOf(attempt)?.caller.place ?? null;
    });
  }

  get hasService(): boolean {
    return this.options.services.length > 0;
  }

  /** The names of the processes that do the work. A lone service or command has no name. */
  get workerNames(): (string | undefined)[] {
    const { services } = this.options;
    return services.length > 0 ? services.map(({ name }) => name) : [undefined];
  }

  /** A rule that does not fire makes the trial inconclusive, unless it `mayStayUnfired`. */
  arm(faults: Rule[], { mayStayUnfired }: { mayStayUnfired?: (rule: Rule) => boolean } = {}): RuleStatus[] {
    const rules = this.controls.armScenario({ faults });
    for (const rule of rules) if (mayStayUnfired?.(rule)) this.chronicle.known.optionalRules.push(rule.id);
    return rules;
  }

  disarm(): void {
    this.chronicle.disarmed.push(...this.controls.disarmAll().filter(({ fired }) => fired === 0));
  }

  advanceClock(ms: number): void {
    this.controls.advanceClock(ms);
    this.#log({ atMs: elapsedMs(), kind: 'time-passed', text: `${formatDuration(ms)} passed` });
  }

  /** Kills the process that made this call, which is then started again. See `Run.signal` for what it returns. */
  kill(signal: Signal, during: Attempt, isAlone = false): Promise<boolean> | null {
    if (!this.current || this.#plan.mayKill?.(during) === false) return null;
    if (isAlone) return this.current.killSender(during);
    const { services } = this.options;
    const sender = services.length > 1 && !during.service ? this.current.watch.senderOf(during)?.member : during;
    // Where the system does not tell who made the call, the service that starts last is the likeliest.
    return this.strike(signal, sender?.service ?? services.at(-1)?.name, during);
  }

  /** Signals the service of this name or, with no name, the only service or else the command. */
  strike(signal: Signal, service?: string, during?: Attempt): Promise<boolean> | null {
    const role = this.hasService ? 'service' : 'command';
    return this.current?.signal(nameOf({ role, service, replica: 1 }), signal, during) ?? null;
  }

  /** What the client writes to has begun to fail. The run does not end while a failure that `isFelt` lasts. Returns the function to call once it has been undone. */
  failStore(store: StoreFailure, text: string, { isFelt = true } = {}): (textOfEnd?: string) => void {
    this.#log({ atMs: elapsedMs(), kind: 'store-failed', store, text });
    if (isFelt) this.current?.note('store-failed');
    return (textOfEnd) => {
      if (textOfEnd) this.#log({ atMs: elapsedMs(), kind: 'store-mended', text: textOfEnd });
      this.current?.note('store-mended');
    };
  }

  /** Runs `--before`, once for the trial. `run` does so if the trial has not. */
  async prepare(): Promise<void> {
    const { before } = this.options;
    if (before && !this.#isPrepared) await runSetUp('--before', before, await this.sandbox.env(1), this.options);
    this.#isPrepared = true;
  }

  /** Has the client do its work once, with as many restarts as that takes. */
  async run(plan: RunPlan = {}): Promise<ClientRun> {
    const { options, baseline, controls } = this;
    const replicas = Array.from({ length: plan.replicas ?? 1 }, (_, place) => place + 1);
    const envs = await Promise.all(
      replicas.map((replica) => this.sandbox.clientEnv(replica, this.chronicle.known.runs.length + 1)),
    );
    const members = membersOf(options, plan, envs, this.transcript, baseline === null);
    await this.prepare();
    this.#plan = plan;
    if (this.chronicle.known.runs.length > 0)
      this.chronicle.known.firstImportEnd = controls.journal().attempts.at(-1)?.sequence ?? 0;
    this.chronicle.known.wasUnreachable ||= plan.unreachableMs !== undefined;
    this.current = new Run({
      config: configFor(options, plan, baseline, members),
      plan,
      members,
      controls,
      simulation: this.server.simulation,
      runaways: new RunawayWatch(options.maxAttempts * replicas.length, baseline?.attempts ?? []),
      signal: options.signal,
      pending: options.pending,
      recover: options.recover,
      mend: () => this.mend(),
      lineContext: (env) => this.#lineContext(env),
      log: (event) => this.#log(event),
      record: () => recordOf(this.history()),
      readResults: async (context) => {
        if (!options.results) return;
        const attempts = (): readonly Attempt[] => controls.journal().attempts;
        const quietly = { ...context, listener: undefined };
        const reading = await readResults(options.results, quietly, attempts, this.server.simulation.wire);
        this.chronicle.noteReading(reading, baseline?.rows ?? null, plan.mayCorrupt);
      },
      conclude: async (run, context) => {
        if (!options.assertions?.length || plan.isFirstOfTwo) return;
        if (!shouldBeComplete(recordOf({ ...this.history(), runs: [...this.chronicle.known.runs, run] }))) return;
        this.chronicle.known.failedAssertions = await failedAssertions(options.assertions, context);
      },
    });
    const run = await this.current.play();
    this.current = null;
    this.chronicle.known.runs.push(run);
    return run;
  }

  history(): History {
    return this.chronicle.history();
  }

  /** Ends the lasting failure. A rule that has a count stays armed, since it ends by itself. */
  mend(): Promise<void> {
    const lasting = this.controls.rules().filter(({ times }) => typeof times !== 'number');
    this.chronicle.disarmed.push(...lasting.map(({ id }) => this.controls.disarm(id)));
    const { isUntrusted, https } = this.options;
    if (isUntrusted && https) this.server.replaceCertificate?.(https);
    return this.server.settled();
  }

  #log(event: TimelineEvent): void {
    this.onEvent?.(event);
    const isOneOfMany = (this.#plan.replicas ?? 1) > 1 && event.replica !== undefined;
    this.chronicle.known.events.push(
      isOneOfMany ? { ...event, text: `replica ${event.replica}: ${event.text}` } : event,
    );
  }

  #lineContext(env: Member['env']): LineContext {
    const { timeLimitMs, signal } = this.options;
    return { env, timeLimitMs, signal, listener: (flag) => this.transcript.listener(flag) };
  }
}
