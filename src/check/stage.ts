import { OutputTail } from '../client/output-tail.ts';
import { type Program, runToEnd } from '../client/program.ts';
import { Controls } from '../control/controls.ts';
import type { Rule } from '../faults/rule.ts';
import type { RunningServer } from '../http/start-server.ts';
import { InputError } from '../input/input-error.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { ClientRun, TrialInput } from '../judge/trial-evidence.ts';
import { ALL } from '../simulator/workspaces.ts';
import { SECOND_MS } from '../time/duration.ts';
import { clientEnv } from './client-env.ts';
import { runClient } from './run-client.ts';

/** Well clear of the commonest client timeout, 30 s, so that the two never race. */
const SPARE_TIME_MS = 45 * SECOND_MS;

export interface StageOptions {
  client: Program;
  /** Resets the client's own state. */
  before?: Program;
  timeLimitMs?: number;
  maxAttempts: number;
  /** Ends the client, and rejects. */
  signal: AbortSignal;
}

/** What `happy-path` showed of the client. */
export interface Baseline {
  attempts: Attempt[];
  durationMs: number;
}

/** What a trial plays on: a fresh simulator, and the client to run against it. It keeps the evidence for the judge. */
export class Stage {
  readonly controls: Controls;
  readonly output = new OutputTail();
  /** The attempts of `happy-path`. Empty in that trial itself. */
  readonly baseline: Attempt[];
  readonly notes: string[] = [];
  readonly #runs: ClientRun[] = [];
  readonly #optionalRules = new Set<string>();
  readonly #env: Record<string, string>;
  #spareMs = SPARE_TIME_MS;

  constructor(
    private readonly server: RunningServer,
    private readonly usual: Baseline | null,
    private readonly options: StageOptions,
  ) {
    this.controls = new Controls(server.simulation, ALL);
    this.baseline = usual?.attempts ?? [];
    this.#env = clientEnv(server.url);
  }

  /** A rule that does not fire makes the trial inconclusive, unless it `mayStayUnfired`. */
  arm(faults: Rule[], { mayStayUnfired }: { mayStayUnfired?: (rule: Rule) => boolean } = {}): void {
    for (const rule of this.controls.armScenario({ faults })) {
      if (mayStayUnfired?.(rule)) this.#optionalRules.add(rule.id);
    }
  }

  /** Stretches the default time limit for a trial that may make the client time out this often. */
  allowTimeFor(timeouts: number): void {
    this.#spareMs = SPARE_TIME_MS * Math.max(1, timeouts);
  }

  advanceClock(ms: number): void {
    this.controls.advanceClock(ms);
  }

  async run(): Promise<ClientRun> {
    const { client, before, maxAttempts, signal } = this.options;
    if (before && this.#runs.length === 0) await this.#runBefore(before);
    const timeLimitMs = this.options.timeLimitMs ?? (this.usual ? this.usual.durationMs + this.#spareMs : undefined);
    const launch = { env: this.#env, onOutput: (chunk: Buffer) => this.output.add(chunk) };
    const limits = { timeLimitMs, maxAttempts, baseline: this.baseline, signal };
    const run = await runClient(this.server.simulation, client, launch, limits);
    this.#runs.push(run);
    return run;
  }

  evidence(): TrialInput {
    return {
      ...this.controls.journal(),
      rules: this.controls.rules().filter(({ id }) => !this.#optionalRules.has(id)),
      runs: this.#runs,
      baseline: this.usual?.attempts ?? null,
      hasOwnTimeLimit: this.options.timeLimitMs !== undefined,
    };
  }

  async #runBefore(before: Program): Promise<void> {
    const { signal } = this.options;
    const output = new OutputTail();
    const exitCode = await runToEnd(before, { env: this.#env, onOutput: (chunk) => output.add(chunk) }, signal);
    signal.throwIfAborted();
    if (exitCode === 0) return;
    const message = `--before: the line exited ${exitCode}. It must succeed, even with nothing to reset.`;
    throw new InputError([message, ...output.lines().slice(-5)].join('\n  '));
  }
}
