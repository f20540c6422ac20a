import { OutputTail } from '../client/output-tail.ts';
import { type Program, runToEnd, type Signal } from '../client/program.ts';
import { Controls } from '../control/controls.ts';
import type { Rule, RuleStatus } from '../faults/rule.ts';
import type { RunningServer } from '../http/start-server.ts';
import { InputError } from '../input/input-error.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import { stateOfResults } from '../judge/results/compare-results.ts';
import type { ClientRun, TrialInput } from '../judge/trial-evidence.ts';
import { ALL } from '../simulator/workspaces.ts';
import { formatDuration, MINUTE_MS, SECOND_MS } from '../time/duration.ts';
import { elapsedMs } from '../time/real-time.ts';
import { type Reading, readResults } from './results/read-results.ts';
import { Limits } from './run/limits.ts';
import { playRun } from './run/play-run.ts';
import { Replica } from './run/replica.ts';
import { Run } from './run/run.ts';
import type { Baseline, RunOptions, RunPlan } from './run/run-options.ts';
import type { Sandbox } from './sandbox.ts';

/** Well clear of the commonest client timeout, 30 s, so that the two never race. */
const SPARE_TIME_MS = 45 * SECOND_MS;
/** A command ends by itself, but a service may never fall idle. */
const SERVICE_BASELINE_LIMIT_MS = 5 * MINUTE_MS;

export interface StageOptions extends RunOptions {
  /** Resets the client's own state. */
  before?: Program;
  /** Prints what the client has stored. */
  results?: Program;
  expectedUnits?: number;
}

/** What a trial plays on: a fresh simulator, and the client to run against it. It keeps the evidence for the judge. */
export class Stage {
  readonly controls: Controls;
  /** The simulator's. */
  readonly events: RunningServer['simulation']['events'];
  readonly output = new OutputTail();
  readonly notes: string[] = [];
  /** The latest from `--results`. */
  reading: Reading | null = null;
  /** The run that is going on. */
  current: Run | null = null;
  readonly #timeline: TimelineEvent[] = [];
  readonly #runs: ClientRun[] = [];
  readonly #optionalRules = new Set<string>();
  readonly #disarmedUnfired: RuleStatus[] = [];
  #spareMs = SPARE_TIME_MS;
  #wasUnreachable = false;
  #isPrepared = false;

  constructor(
    readonly server: RunningServer,
    private readonly sandbox: Sandbox,
    /** Null in `happy-path` itself. */
    readonly baseline: Baseline | null,
    private readonly options: StageOptions,
  ) {
    this.events = server.simulation.events;
    this.controls = new Controls(server.simulation, ALL);
  }

  /** A rule that does not fire makes the trial inconclusive, unless it `mayStayUnfired`. */
  arm(faults: Rule[], { mayStayUnfired }: { mayStayUnfired?: (rule: Rule) => boolean } = {}): RuleStatus[] {
    const rules = this.controls.armScenario({ faults });
    for (const rule of rules) if (mayStayUnfired?.(rule)) this.#optionalRules.add(rule.id);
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
    this.#log({ kind: 'time-passed', text: `${formatDuration(ms)} passed` });
  }

  /** Kills the client during an attempt. It is then started again. False if there is nothing to kill just now. */
  kill(signal: Signal, during: Attempt): boolean {
    return this.current?.kill(signal, during) ?? false;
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
    const [first, ...others] = await Promise.all((plan.replicas === 2 ? [1, 2] : [1]).map((one) => this.#replica(one)));
    await this.prepare();
    options.signal.throwIfAborted();
    this.#wasUnreachable ||= plan.failure?.isUnseen ?? false;

    const usualLimitMs = options.service ? SERVICE_BASELINE_LIMIT_MS : undefined;
    const timeLimitMs = options.timeLimitMs ?? (baseline ? baseline.durationMs + this.#spareMs : usualLimitMs);
    const limits = new Limits(controls, timeLimitMs);
    const replicas: Run['parts']['replicas'] = [first as Replica, ...others];
    this.current = new Run({ options, plan, baseline, controls, limits, replicas, log: (event) => this.#log(event) });
    const read = async (): Promise<void> => {
      const working = replicas.find(({ state }) => state === 'ready') ?? replicas[0];
      if (options.results) this.reading = await readResults(options.results, working.launch.env, options);
    };
    const run = await playRun(this.current, this.server.simulation, {
      readResults: read,
      checkResults: async () => {
        await read();
        return stateOfResults(this.evidence());
      },
    });
    this.current = null;
    this.#runs.push(run);
    return run;
  }

  evidence(): Omit<TrialInput, 'isUntrusted'> {
    const { controls, baseline, reading } = this;
    return {
      ...controls.journal(),
      rules: [...this.#disarmedUnfired, ...controls.rules()].filter(({ id }) => !this.#optionalRules.has(id)),
      runs: this.#runs,
      events: this.#timeline,
      baseline: baseline?.attempts ?? null,
      results: reading && { ...reading, usualRows: baseline?.rows ?? null },
      expectedUnits: this.options.expectedUnits ?? null,
      hasOwnTimeLimit: this.options.timeLimitMs !== undefined,
      hasReruns: this.options.reruns > 0,
      wasUnreachable: this.#wasUnreachable,
    };
  }

  #log(event: Omit<TimelineEvent, 'atMs'>): void {
    const isOneOfTwo = this.current?.parts.replicas.length === 2 && event.replica !== undefined;
    const text = isOneOfTwo ? `replica ${event.replica}: ${event.text}` : event.text;
    this.#timeline.push({ ...event, text, atMs: elapsedMs() });
  }

  async #replica(number: number): Promise<Replica> {
    const launch = { env: await this.sandbox.clientEnv(number), onOutput: (chunk: Buffer) => this.output.add(chunk) };
    return new Replica(number, launch, this.options.service ? 'service' : 'command', (event) => this.#log(event));
  }
}

async function runBefore(before: Program, env: Record<string, string>, signal: AbortSignal): Promise<void> {
  const output = new OutputTail();
  const exitCode = await runToEnd(before, { env, onOutput: (chunk) => output.add(chunk) }, signal);
  signal.throwIfAborted();
  if (exitCode === 0) return;
  const message = `--before: the line exited ${exitCode}. It must succeed, even with nothing to reset.`;
  throw new InputError([message, ...output.lines().slice(-5)].join('\n  '));
}
