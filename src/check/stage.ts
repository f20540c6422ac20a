import { OutputTail } from '../client/output-tail.ts';
import { type Program, runToEnd, type Signal } from '../client/program.ts';
import { Controls } from '../control/controls.ts';
import type { Rule, RuleStatus } from '../faults/rule.ts';
import type { RunningServer } from '../http/start-server.ts';
import { InputError } from '../input/input-error.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import { missedTheCaller } from '../judge/doubts.ts';
import { type ClientRun, type History, historyOf } from '../judge/history.ts';
import type { Question } from '../judge/mistakes.ts';
import { recordOf } from '../judge/rows/record.ts';
import { ALL } from '../simulator/workspaces.ts';
import { formatDuration } from '../time/duration.ts';
import { elapsedMs } from '../time/real-time.ts';
import { readResults } from './results/read-results.ts';
import type { Member } from './run/client-process.ts';
import { FIRST_ATTEMPT_MS, READY_LIMIT_MS, SERVICE_BASELINE_LIMIT_MS, SPARE_TIME_MS } from './run/durations.ts';
import { Run } from './run/run.ts';
import type { Baseline, RunOptions, RunPlan } from './run/run-options.ts';
import { RunawayWatch } from './run/runaway-watch.ts';
import type { Script } from './run/state.ts';
import type { Sandbox } from './sandbox.ts';

export interface StageOptions extends RunOptions {
  /** Resets the client's own state. */
  before?: Program;
  /** Prints what the client has stored. */
  results?: Program;
  expectedUnits?: number;
}

/** What a trial plays on: a fresh simulator, and the client to run against it. It keeps the history for the judge. */
export class Stage {
  readonly controls: Controls;
  /** The simulator's. */
  readonly events: RunningServer['simulation']['events'];
  readonly output = new OutputTail();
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

  /** Kills the process that calls Noryo, which is then started again. See `Run.signal` for what it returns. */
  kill(signal: Signal, during?: Attempt, isAlone = false): Promise<boolean> | null {
    if (!this.current || (during && this.#plan.mayKill?.(during) === false)) return null;
    const name = nameOf(this.options.service ? 'service' : 'command', 1);
    return during && isAlone ? this.current.killSender(during) : this.current.signal(name, signal, during);
  }

  /** Says between which of the client's own writes the last kill came. */
  placeKill(between: NonNullable<TimelineEvent['between']>): void {
    const kill = this.#known.events.findLast(({ kind }) => kind === 'kill');
    if (kill) Object.assign(kill, { between, text: `${kill.text} after ${between.after}` });
  }

  /** Runs `--before`, once for the trial. `run` does so if the trial has not. */
  async prepare(): Promise<void> {
    const { before } = this.options;
    if (before && !this.#isPrepared) await runBefore(before, await this.sandbox.env(1), this.options.signal);
    this.#isPrepared = true;
  }

  /** Has the client do its work once, with as many restarts as that takes. */
  async run(plan: RunPlan = {}): Promise<ClientRun> {
    const { options, baseline, controls } = this;
    const replicas = Array.from({ length: plan.replicas ?? 1 }, (_, place) => place + 1);
    const members = (await Promise.all(replicas.map((replica) => this.#membersOf(replica, plan)))).flat();
    await this.prepare();
    this.#plan = plan;
    if (this.#known.runs.length > 0) this.#known.firstImportEnd = controls.journal().attempts.at(-1)?.sequence ?? 0;
    this.#known.wasUnreachable ||= plan.failure?.isUnseen ?? false;
    this.current = new Run({
      script: this.#scriptFor(plan, members),
      plan,
      members,
      controls,
      simulation: this.server.simulation,
      runaways: new RunawayWatch(options.maxAttempts * replicas.length, baseline?.attempts ?? []),
      signal: options.signal,
      log: (event) => this.#log(event),
      record: () => recordOf(this.history()),
      readResults: async (env) => {
        const reading = options.results && (await readResults(options.results, env, options));
        this.#known.results = reading ? { ...reading, usualRows: baseline?.rows ?? null } : null;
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
      return { ...this.#beforeLifting, afterLifting: { attempts, results, exitCode: runs.at(-1)?.exitCode ?? null } };
    }
    const rules = [...this.#disarmedUnfired, ...this.controls.rules()];
    const history = { ...this.#known, attempts: [...attempts], dropped, strays, rules, runs: [...runs] };
    const told = (event: TimelineEvent): TimelineEvent =>
      missedTheCaller(event, history)
        ? { ...event, text: `the ${event.process} was killed, but not what made the call` }
        : event;
    return { ...history, events: history.events.map(told).sort((one, other) => one.atMs - other.atMs) };
  }

  #log(event: TimelineEvent): void {
    const isOneOfMany = (this.#plan.replicas ?? 1) > 1 && event.replica !== undefined;
    this.#known.events.push(isOneOfMany ? { ...event, text: `replica ${event.replica}: ${event.text}` } : event);
  }

  async #membersOf(replica: number, { wrapCaller = (program) => program }: RunPlan): Promise<Member[]> {
    const { service, ready, command } = this.options;
    const env = await this.sandbox.clientEnv(replica, this.#known.runs.length + 1);
    const launch = { env, onOutput: (chunk: Buffer) => this.output.add(chunk) };
    const member = (role: Member['role'], own?: Program): Member[] => {
      const makesCalls = role === 'service' || !service;
      const program = own && makesCalls ? wrapCaller(own) : own;
      return program ? [{ name: nameOf(role, replica), role, replica, program, ready, launch, makesCalls }] : [];
    };
    return [...member('service', service), ...member('command', command)];
  }

  #scriptFor({ failure, watchMs, isSupervised = false }: RunPlan, members: Member[]): Script {
    const { options, baseline } = this;
    const baselineLimitMs = options.service ? SERVICE_BASELINE_LIMIT_MS : Number.POSITIVE_INFINITY;
    return {
      processes: members.map(({ name, role, replica }) => ({ name, role, replica })),
      hasBaseline: baseline !== null,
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

function nameOf(role: Member['role'], replica: number): string {
  return `${role} ${replica}`;
}

async function runBefore(before: Program, env: Record<string, string>, signal: AbortSignal): Promise<void> {
  const output = new OutputTail();
  const exitCode = await runToEnd(before, { env, onOutput: (chunk) => output.add(chunk) }, signal);
  signal.throwIfAborted();
  if (exitCode === 0) return;
  const message = `--before: the line exited ${exitCode}. It must succeed, even with nothing to reset.`;
  throw new InputError([message, ...output.lines().slice(-5)].join('\n  '));
}
