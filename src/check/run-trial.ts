import type { Signal } from '../client/program.ts';
import { startServer } from '../http/start-server.ts';
import type { Credentials } from '../http/tls/credentials.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import { type Judgement, judgeTrial } from '../judge/judge-trial.ts';
import type { Leniency } from '../judge/verdict.ts';
import type { SimulationOptions } from '../simulator/simulation.ts';
import { withScenario } from '../simulator/with-scenario.ts';
import { reviewBaselineResults } from './results/baseline-results.ts';
import type { Baseline } from './run/run-options.ts';
import { Sandbox } from './sandbox.ts';
import { Stage, type StageOptions } from './stage.ts';
import { LONG_STALL_MS, STALL_MS, StarvationWatch } from './starvation.ts';
import type { Trial } from './trials/trial.ts';

/** A long batch must not be cut short by the default. The journal's bound in bytes still holds. */
const JOURNAL_LIMIT = 1_000_000;
const TRIES_WHEN_STARVED = 3;
const STARVED = `The machine was too busy to judge the client: ${TRIES_WHEN_STARVED} times over, answers came late or went unread, which can make a sound client time out. Lower --jobs, or give the client a longer timeout.`;

export interface TrialOptions extends StageOptions, Leniency, Pick<SimulationOptions, 'settings' | 'merchants'> {
  host?: string;
  port?: number;
  https?: Credentials;
  /** More variables for the client, with their placeholders. */
  env?: Record<string, string>;
}

export interface TrialResult extends Judgement, Baseline {
  trial: Trial;
  seed: number;
  /** What a reader should know of the trial, whatever its verdict. */
  notes: string[];
  /** The starts, kills and exits of the client's processes, on the scale of an attempt's `arrivedMs`. */
  events: TimelineEvent[];
  units: number;
  /** The command's last. Null if it was stopped, or there is none. */
  exitCode: number | null;
  /** The last lines that the client printed. */
  output: string[];
}

export interface TrialContext {
  seed: number;
  /** The result of `happy-path`. Null for that trial itself. */
  baseline: TrialResult | null;
}

/** Plays a trial and judges the client. A failure that an overloaded machine may have caused is not believed. */
export async function runTrial(trial: Trial, context: TrialContext, options: TrialOptions): Promise<TrialResult> {
  for (let tries = 1; ; tries += 1) {
    const watch = new StarvationWatch();
    const result = await playOnce(trial, context, options, watch).finally(() => watch.stop());
    const failing = result.findings.filter(({ severity }) => options.strict || severity === 'error');
    // A brief stall is reason enough for a second try, but seldom makes the same failure twice.
    const minStallMs = tries === 1 ? STALL_MS : LONG_STALL_MS;
    if (result.verdict !== 'fail' || !watch.explains(failing, result.attempts, minStallMs)) {
      if (tries > 1) result.notes.push('It was run again, because the machine was too busy the first time.');
      return result;
    }
    if (tries === TRIES_WHEN_STARVED) return { ...result, verdict: 'inconclusive', findings: [], doubts: [STARVED] };
  }
}

async function playOnce(
  trial: Trial,
  { seed, baseline }: TrialContext,
  options: TrialOptions,
  watch: StarvationWatch,
): Promise<TrialResult> {
  const { host, port, settings, merchants, env } = options;
  let stage: Stage | undefined;
  const server = await startServer(
    withScenario(
      { settings: { journalLimit: JOURNAL_LIMIT, ...trial.settings }, merchants: trial.merchants },
      {
        host,
        port,
        seed,
        settings,
        merchants,
        // `true` makes an authority that nobody has been told of.
        https: trial.isUntrusted || options.https,
        killClient: (signal: Signal, during: Attempt) => stage?.kill(signal, during) ?? false,
        onClientReset: () => watch.noteReset(),
      },
    ),
  );
  let sandbox: Sandbox | undefined;
  try {
    sandbox = new Sandbox(server.url, env);
    stage = new Stage(server, sandbox, baseline, options);
    await trial.play(stage);
    const evidence = { ...stage.evidence(), isUntrusted: trial.isUntrusted ?? false };
    const judgement = judgeTrial(evidence, options);
    const { attempts, events, runs, results } = evidence;
    const isBaseline = baseline === null && judgement.verdict === 'pass';
    return {
      ...judgement,
      trial,
      seed,
      notes: [...stage.notes, ...(isBaseline && results ? reviewBaselineResults(results, attempts) : [])],
      attempts,
      events,
      rows: baseline === null ? (results?.rows ?? null) : null,
      units: stage.controls.units(),
      exitCode: runs.at(-1)?.exitCode ?? null,
      durationMs: runs.reduce((sum, { durationMs }) => sum + durationMs, 0),
      startUpMs: Math.max(0, (attempts[0]?.arrivedMs ?? 0) - (events[0]?.atMs ?? 0)),
      output: stage.output.lines(),
    };
  } finally {
    sandbox?.close();
    await server.close();
  }
}
