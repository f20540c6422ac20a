import { OutputTail } from '../client/output-tail.ts';
import { type CommandOptions, runCommand } from '../client/run-command.ts';
import { credentialFor, DEFAULT_SCOPE } from '../contract/credential.ts';
import type { Settings } from '../contract/settings.ts';
import { Controls } from '../control/controls.ts';
import type { Rule } from '../faults/rule.ts';
import { startServer } from '../http/start-server.ts';
import { InputError } from '../input/input-error.ts';
import { quoted } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import { type Judgement, judgeTrial } from '../judge/judge-trial.ts';
import type { ClientRun } from '../judge/trial-evidence.ts';
import type { Leniency } from '../judge/verdict.ts';
import { ALL } from '../simulator/workspaces.ts';
import { DAY_MS, SECOND_MS } from '../time/duration.ts';
import { aimedMidRun } from './mid-run.ts';
import { runClient } from './run-client.ts';
import type { Trial } from './trials.ts';

const SPARE_TIME_MS = 30 * SECOND_MS;
const REIMPORT_AFTER_MS = 21 * DAY_MS;
/** A long batch must not be cut short by the default. The journal's bound in bytes still holds. */
const JOURNAL_LIMIT = 1_000_000;

export interface TrialOptions extends Leniency {
  command: string[];
  /** A shell line that resets the client's own state. */
  before?: string;
  timeLimitMs?: number;
  maxAttempts: number;
  host?: string;
  port?: number;
  settings?: Partial<Settings>;
  /** Ends the command, and rejects. */
  signal: AbortSignal;
}

export interface TrialResult extends Judgement {
  trial: Trial;
  seed: number;
  attempts: Attempt[];
  units: number;
  /** Of the last run. Null if the command was stopped. */
  exitCode: number | null;
  durationMs: number;
  /** The last lines that the command printed. */
  output: string[];
}

export interface TrialContext {
  seed: number;
  /** The result of `happy-path`. Null for that trial itself. */
  baseline: TrialResult | null;
  /** Rules that never fire do not count against the trial. */
  mayLeaveUnfired?: boolean;
}

/** Runs the command against a fresh simulator, and judges it. */
export async function runTrial(trial: Trial, context: TrialContext, options: TrialOptions): Promise<TrialResult> {
  const { seed, baseline, mayLeaveUnfired } = context;
  const { command, before, maxAttempts, host, port, signal } = options;
  const faults = trial.isStandard ? aimedMidRun(trial.faults, baseline?.attempts ?? []) : trial.faults;
  const settings = { journalLimit: JOURNAL_LIMIT, ...trial.settings, ...options.settings };
  const { simulation, url, close } = await startServer({ host, port, seed, faults, settings });
  try {
    const controls = new Controls(simulation, ALL);
    const env = { NORYO_BASE_URL: url, NORYO_API_KEY: credentialFor(DEFAULT_SCOPE) };
    if (before !== undefined) await runBefore(before, { env, signal });

    const output = new OutputTail();
    const spareMs = SPARE_TIME_MS * (trial.isStandard ? Math.max(1, faults.length) : 1);
    const timeLimitMs = options.timeLimitMs ?? (baseline ? baseline.durationMs + spareMs : undefined);
    const limits = { timeLimitMs, maxAttempts, baseline: baseline?.attempts ?? [] };
    const run = (): Promise<ClientRun> => runClient(simulation, command, { ...limits, env, output, signal });
    const runs = [await run()];
    const isReimport = trial.isStandard && trial.name === 'reimport';
    if (isReimport && runs[0]?.stoppedBy === null) {
      controls.advanceClock(REIMPORT_AFTER_MS);
      runs.push(await run());
    }

    const journal = controls.journal();
    // A client may refresh only what came back a certain way, and so not in every trial.
    const isOptional = ({ match }: Rule): boolean =>
      mayLeaveUnfired || (trial.isStandard && match?.route === 'refresh');
    const rules = controls.rules().filter((rule) => !(rule.left && isOptional(rule)));
    const hasOwnTimeLimit = options.timeLimitMs !== undefined;
    const input = { ...journal, rules, runs, isReimport, hasOwnTimeLimit, baseline: baseline?.attempts ?? null };
    return {
      ...judgeTrial(input, options),
      trial,
      seed,
      attempts: journal.attempts,
      units: controls.units(),
      exitCode: runs.at(-1)?.exitCode ?? null,
      durationMs: runs.reduce((sum, { durationMs }) => sum + durationMs, 0),
      output: output.lines(),
    };
  } finally {
    await close();
  }
}

async function runBefore(line: string, options: Pick<CommandOptions, 'env' | 'signal'>): Promise<void> {
  const output = new OutputTail();
  const exitCode = await runCommand([line], { ...options, output, shell: true });
  options.signal.throwIfAborted();
  if (exitCode === 0) return;
  const message = `--before: ${quoted(line)} exited ${exitCode}. It must succeed, even with nothing to reset.`;
  throw new InputError([message, ...output.lines().slice(-5)].join('\n  '));
}
