import type { Settings } from '../contract/settings.ts';
import { startServer } from '../http/start-server.ts';
import type { Attempt } from '../journal/attempt.ts';
import { type Judgement, judgeTrial } from '../judge/judge-trial.ts';
import type { Leniency } from '../judge/verdict.ts';
import { Stage, type StageOptions } from './stage.ts';
import type { Trial } from './trials/trial.ts';

/** A long batch must not be cut short by the default. The journal's bound in bytes still holds. */
const JOURNAL_LIMIT = 1_000_000;

export interface TrialOptions extends StageOptions, Leniency {
  host?: string;
  port?: number;
  settings?: Partial<Settings>;
}

export interface TrialResult extends Judgement {
  trial: Trial;
  seed: number;
  /** What a reader should know of the trial, whatever its verdict. */
  notes: string[];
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
}

/** Has a trial play itself against a fresh simulator, and judges the client. */
export async function runTrial(
  trial: Trial,
  { seed, baseline }: TrialContext,
  options: TrialOptions,
): Promise<TrialResult> {
  const settings = { journalLimit: JOURNAL_LIMIT, ...trial.settings, ...options.settings };
  const server = await startServer({ host: options.host, port: options.port, seed, settings });
  try {
    const stage = new Stage(server, baseline, options);
    await trial.play(stage);
    const evidence = stage.evidence();
    return {
      ...judgeTrial(evidence, options),
      trial,
      seed,
      notes: stage.notes,
      attempts: evidence.attempts,
      units: stage.controls.units(),
      exitCode: evidence.runs.at(-1)?.exitCode ?? null,
      durationMs: evidence.runs.reduce((sum, { durationMs }) => sum + durationMs, 0),
      output: stage.output.lines(),
    };
  } finally {
    await server.close();
  }
}
