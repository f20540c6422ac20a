import type { Program, Signal } from '../client/program.ts';
import { Transcript } from '../client/transcript.ts';
import { Controls } from '../control/controls.ts';
import type { Rule, RuleStatus } from '../faults/rule.ts';
import type { RunningServer } from '../http/start-server.ts';
import type { Attempt } from '../journal/attempt.ts';
import { type TimelineEvent, titleOf } from '../journal/timeline.ts';
import { missedTheCaller } from '../judge/doubts.ts';
import { type ClientRun, type History, historyOf } from '../judge/history.ts';
import type { Question } from '../judge/mistakes.ts';
import { shouldBeComplete } from '../judge/questions/finished.ts';
import { recordOf } from '../judge/rows/record.ts';
import { ALL } from '../simulator/workspaces.ts';
import { formatDuration } from '../time/duration.ts';
import { elapsedMs } from '../time/real-time.ts';
import type { LineContext } from './lines/run-line.ts';
import { type Assertion, failedAssertions, runSetUp } from './lines/trial-lines.ts';
import { readResults } from './results/read-results.ts';
import type { Member } from './run/client-process.ts';
import { FIRST_ATTEMPT_MS, READY_LIMIT_MS, SERVICE_BASELINE_LIMIT_MS, SPARE_TIME_MS } from './run/durations.ts';
import { membersOf, nameOf } from './run/members.ts';
import { Run } from './run/run.ts';
import type { Baseline, RunOptions, RunPlan } from './run/run-options.ts';
import { RunawayWatch } from './run/runaway-watch.ts';
import type { RunConfig } from './run/state.ts';
import type { Sandbox } from './sandbox.ts';

export interface StageOptions extends RunOptions {
  /** Resets the client's own state. */
  before?: Program;
  /** Prints what the client has stored. */
  results?: Program;
  /** The user's own invariants. */
  assertions?: Assertion[];
  expectedUnits?: number;
}

/** What a trial plays on: a fresh simulator, and the client to run against it. It keeps the history for the judge. */
export class Stage {
  readonly controls: Controls;
  /** The simulator's. */
  readonly events: RunningServer['simulation']['events'];
  readonly transcript = new Transcript();
  readonly notes: string[] = [];
  /** What the trial could not stage, and the question that it leaves open. */
  readonly unjudged: { question: Question; sentence: string }[] = [];
  /** In `happy-path`, which process made the first call. */
  callerPlace: Baseline['callerPlace'] = null;
  /** The run that is going on. */
  current: Run | null = null;
  readonly #known: Omit<History, 'attempts'> & { events: TimelineEvent[]; optionalRules: string[] };
  readonly #disarmedUnfired: RuleStatus[] = [];
  /** How things stood before a failure that never ends was lifted. That is what is judged. */
  #beforeLifting: History | null = null;
  #plan: RunPlan = {};
  #spareMs = SPARE_TIME_MS;
  #isPrepared = false;

  constructor(
    readonly server: RunningServer,
    readonly sandbox: Sandbox,
    /** Null in `happy-path` itself. */
    readonly baseline: Baseline | null,
    private readonly options: StageOptions & { isUntrusted?: boolean },
  ) {
    this.events = server.simulation.events;
    this.controls = new Controls(server.simulation, ALL);
    const given = historyOf({
      attempts: [],
      baseline: baseline?.attempts ?? null,
      expectedUnits: options.expectedUnits ?? null,
      hasOwnTimeLimit: options.timeLimitMs !== undefined,
      hasReruns: options.reruns > 0,
      killsReachCaller: baseline?.callerPlace ? baseline.callerPlace !== 'outside' : null,
      isUntrusted: options.isUntrusted ?? false,
    });
    this.#known = { ...given, events: [], optionalRules: [] };
    if (baseline) return;
    this.events.once('arrived', (attempt) => {
      this.callerPlace = this.current?.senderOf(attempt)?.caller.place ?? null;
    });
  }

  /** Those of the processes that do the work. A lone service or command has none. */
  get workerNames(): (string | undefined)[] {
    const { services } = this.options;
    return services.length > 0 ? services.map(({ name }) => name) : [undefined];
  }

  /** A rule that does not fire makes the trial inconclusive, unless it `mayStayUnfired`. */
  arm(faults: Rule[], { mayStayUnfired }: { mayStayUnfired?: (rule: Rule) => boolean } = {}): RuleStatus[] {
    const rules = this.controls.armScenario({ faults });
    for (const rule of rules) if (mayStayUnfired?.(rule)) this.#known.optionalRules.push(rule.id);
    return rules;
  }

  disarm(): void {
    this.#disarmedUnfired.push(...this.controls.disarmAll().filter(({ fired }) => fired === 0));
  }

  /** Stretches the default time limit for a trial that may make the client time out this often. */
  allowTimeFor(timeouts: number): void {
    this.#spareMs = SPARE_TIME_MS * Math.max(1, timeouts);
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
    const sender = services.length > 1 && !during.service ? this.current.senderOf(during)?.member : during;
    // Where the system does not tell who made the call, the service that starts last is the likeliest.
    return this.strike(signal, sender?.service ?? services.at(-1)?.name, during);
  }

  /** Signals the service of this name or, with no name, the only service or else the command. */
  strike(signal: Signal, service?: string, during?: Attempt): Promise<boolean> | null {
    const role = this.options.services.length > 0 ? 'service' : 'command';
    return this.current?.signal(nameOf({ role, service, replica: 1 }), signal, during) ?? null;
  }

  /** Says between which of the client's own writes the last kill came. */
  placeKill(between: NonNullable<TimelineEvent['between']>): void {
    const kill = this.#known.events.findLast(({ kind }) => kind === 'kill');
    if (kill) Object.assign(kill, { between, text: `${kill.text} after ${between.after}` });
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
      replicas.map((replica) => this.sandbox.clientEnv(replica, this.#known.runs.length + 1)),
    );
    const members = membersOf(options, plan, envs, this.transcript);
    await this.prepare();
    this.#plan = plan;
    if (this.#known.runs.length > 0) this.#known.firstImportEnd = controls.journal().attempts.at(-1)?.sequence ?? 0;
    this.#known.wasUnreachable ||= plan.failure?.isUnseen ?? false;
    this.current = new Run({
      config: this.#configFor(plan, members),
      plan,
      members,
      controls,
      simulation: this.server.simulation,
      runaways: new RunawayWatch(options.maxAttempts * replicas.length, baseline?.attempts ?? []),
      signal: options.signal,
      pending: options.pending,
      recover: options.recover,
      lineContext: (env) => this.#lineContext(env),
      log: (event) => this.#log(event),
      record: () => recordOf(this.history()),
      readResults: async (context) => {
        const reading =
          options.results &&
          (await readResults(
            options.results,
            { ...context, listener: undefined },
            () => controls.journal().attempts,
            this.server.simulation.wire,
          ));
        this.#known.results = reading ? { ...reading, usualRows: baseline?.rows ?? null } : null;
      },
      conclude: async (run, context) => {
        if (!options.assertions?.length || plan.isFirstOfTwo || this.#beforeLifting) return;
        if (!shouldBeComplete(recordOf({ ...this.history(), runs: [...this.#known.runs, run] }))) return;
        this.#known.failedAssertions = await failedAssertions(options.assertions, context);
      },
      lift: (run) => {
        this.#beforeLifting = { ...this.history(), runs: [...this.#known.runs, run] };
        this.disarm();
      },
    });
    const run = await this.current.play();
    this.current = null;
    this.#known.runs.push(run);
    return run;
  }

  history(): History {
    const { attempts, dropped, strays } = this.controls.journal();
    const { results, runs } = this.#known;
    if (this.#beforeLifting) {
      // Until the run has ended, it stands as it did at the lifting.
      const run = (this.current ? this.#beforeLifting.runs : runs).at(-1) as ClientRun;
      return { ...this.#beforeLifting, afterLifting: { attempts, results, run } };
    }
    const rules = [...this.#disarmedUnfired, ...this.controls.rules()];
    const history = { ...this.#known, attempts: [...attempts], dropped, strays, rules, runs: [...runs] };
    const told = (event: TimelineEvent): TimelineEvent =>
      missedTheCaller(event, history)
        ? { ...event, text: `the ${titleOf(event)} was killed, but not what made the call` }
        : event;
    return { ...history, events: history.events.map(told).sort((one, other) => one.atMs - other.atMs) };
  }

  #log(event: TimelineEvent): void {
    const isOneOfMany = (this.#plan.replicas ?? 1) > 1 && event.replica !== undefined;
    this.#known.events.push(isOneOfMany ? { ...event, text: `replica ${event.replica}: ${event.text}` } : event);
  }

  #lineContext(env: Member['env']): LineContext {
    const { timeLimitMs, signal } = this.options;
    return { env, timeLimitMs, signal, listener: (flag) => this.transcript.listener(flag) };
  }

  #configFor({ failure, watchMs, isSupervised = false }: RunPlan, members: Member[]): RunConfig {
    const { options, baseline } = this;
    const baselineLimitMs = options.services.length > 0 ? SERVICE_BASELINE_LIMIT_MS : Number.POSITIVE_INFINITY;
    return {
      processes: members.map(({ name, role, replica }) => ({ name, role, replica })),
      hasBaseline: baseline !== null,
      hasPending: options.pending !== undefined,
      hasRecover: options.recover !== undefined,
      timeLimitMs: options.timeLimitMs ?? (baseline ? baseline.durationMs + this.#spareMs : baselineLimitMs),
      readyLimitMs: options.timeLimitMs ?? READY_LIMIT_MS,
      idleMs: options.idleMs,
      startUpMs: baseline?.startUpMs ?? FIRST_ATTEMPT_MS,
      reruns: options.reruns,
      isSupervised,
      failure,
      watchMs,
    };
  }
}
