import type { Program } from '../client/program.ts';
import { type TrialReport, trialReport } from '../findings/trial-report.ts';
import { unmatchedNote } from '../findings/unmatched-merchants.ts';
import { shapeNotes } from '../findings/words/shape.ts';
import { startServer } from '../http/start-server.ts';
import type { Credentials } from '../http/tls/credentials.ts';
import { InputError } from '../input/input-error.ts';
import type { PrintedLine } from '../journal/printed.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import { answersBy, type Judgement, judge } from '../judge/judge.ts';
import type { Leniency } from '../judge/verdict.ts';
import { unitsOf } from '../judge/what-client-knew.ts';
import type { SimulationOptions } from '../simulator/simulation.ts';
import { withScenario } from '../simulator/with-scenario.ts';
import { runSetUp } from './lines/trial-lines.ts';
import { requireStoredRows } from './results/baseline-results.ts';
import type { Baseline } from './run/run-options.ts';
import { Sandbox } from './sandbox.ts';
import { Stage, type StageOptions } from './stage.ts';
import { LONG_STALL_MS, STALL_MS, StarvationWatch } from './starvation.ts';
import { Teardown } from './teardown.ts';
import type { ListedTrial, Trial } from './trials/trial.ts';

/** A long batch must not be cut short by the default. The journal's bound in bytes still holds. */
const JOURNAL_LIMIT = 1_000_000;
const TRIES_WHEN_STARVED = 3;
const STARVED = `The machine was too busy to judge the client: ${TRIES_WHEN_STARVED} times over, answers came late or went unread, which can make a sound client time out. Lower --jobs, or give the client a longer timeout.`;

export interface TrialOptions
  extends StageOptions,
    Leniency,
    Pick<SimulationOptions, 'settings' | 'merchants' | 'wire'> {
  host?: string;
  port?: number;
  https?: Credentials;
  /** More variables for the client, with their placeholders. */
  env?: Record<string, string>;
  /** Runs after each trial, however that ended. */
  after?: Program;
}

export interface TrialResult extends TrialReport, Baseline {
  trial: ListedTrial;
  seed: number;
  /** What a reader should know of the trial, whatever its verdict. They include what is `unjudged`. */
  notes: string[];
  /** The starts, kills and exits of the client's processes, on the scale of an attempt's `arrivedMs`. */
  events: readonly TimelineEvent[];
  units: number;
  /** The command's last. Null if it was stopped, or there is none. */
  exitCode: number | null;
  /** What the client's processes printed, and `--recover` and `--assert`. Of a flood, only the end is kept. */
  printed: PrintedLine[];
  /** For a sweep: each kind of the client's own writes, how many it made, and at how many a kill was aimed and landed. */
  writes?: { name: string; steps: number; tried: number; reached: number }[];
}

export interface TrialContext {
  seed: number;
  /** The result of `happy-path`. Null for that trial itself. */
  baseline: TrialResult | null;
  /** No other trial has it meanwhile. */
  slot: number;
  /** Told if `--after` does not work. The trial's result stands. */
  onAfterFailure(error: InputError): void;
}

/** Plays a trial and judges the client. A failure that an overloaded machine may have caused is not believed. */
export async function runTrial(trial: Trial, context: TrialContext, options: TrialOptions): Promise<TrialResult> {
  for (let tries = 1; ; tries += 1) {
    const watch = new StarvationWatch();
    const { result, judgement } = await playOnce(trial, context, options, watch).finally(() => watch.stop());
    // A brief stall is reason enough for a second try, but seldom makes the same failure twice.
    if (result.verdict !== 'fail' || !watch.explains(judgement, options, tries === 1 ? STALL_MS : LONG_STALL_MS)) {
      if (tries > 1) result.notes.push('It was run again, because the machine was too busy the first time.');
      if (!context.baseline && result.verdict === 'pass') requireStoredRows(judgement.record);
      return result;
    }
    if (tries === TRIES_WHEN_STARVED) return asInconclusive(result, STARVED);
  }
}

/** For trouble of our own, after which no finding can be trusted. */
export function asInconclusive(result: TrialResult, doubt: string): TrialResult {
  return { ...result, verdict: 'inconclusive', answers: answersBy(() => 'unknown'), findings: [], doubts: [doubt] };
}

function playOnce(
  trial: Trial,
  { seed, baseline, slot, onAfterFailure }: TrialContext,
  options: TrialOptions,
  watch: StarvationWatch,
): Promise<{ result: TrialResult; judgement: Judgement }> {
  const { host, port, settings, merchants, wire, env } = options;
  const teardown = new Teardown();
  return teardown.after(async () => {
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
          wire,
          nameSuffix: trial.nameSuffix,
          // `true` makes an authority that nobody has been told of.
          https: trial.isUntrusted || options.https,
          killClient: (signal, during, isAlone) => stage?.kill(signal, during, isAlone) ?? null,
          onClientReset: () => watch.noteReset(),
        },
      ),
    );
    teardown.add(server.close);
    const sandbox = new Sandbox(server.url, slot, env);
    teardown.add(sandbox.close);
    teardown.add(() => runAfter(sandbox, options, onAfterFailure));
    stage = new Stage(server, sandbox, baseline, { ...options, isUntrusted: trial.isUntrusted });
    await trial.play(stage);
    const judgement = judge(stage.history());
    return { judgement, result: { ...resultOf(stage, judgement, options), trial, seed } };
  });
}

/** It has a signal of its own, since it must run after Ctrl-C too. */
async function runAfter(
  sandbox: Sandbox,
  { after, timeLimitMs }: TrialOptions,
  onFailure: TrialContext['onAfterFailure'],
): Promise<void> {
  if (!after) return;
  sandbox.killStragglers();
  try {
    await runSetUp('--after', after, await sandbox.env(1), { timeLimitMs, signal: new AbortController().signal });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    onFailure(error);
  }
}

function resultOf(stage: Stage, judgement: Judgement, leniency: Leniency): Omit<TrialResult, 'trial' | 'seed'> {
  const { history } = judgement.record;
  const { attempts, events, runs, results, baseline } = history;
  const unmatched = !baseline && unmatchedNote(stage.server.simulation.merchantUse);
  const report = trialReport(judgement, leniency, stage.unjudged);
  return {
    ...report,
    notes: [
      ...stage.notes,
      ...report.unjudged,
      ...(baseline ? [] : [...shapeNotes(history, failedUnexplained(report)), ...(unmatched ? [unmatched] : [])]),
    ],
    attempts: [...attempts],
    events,
    rows: baseline === null ? (results?.rows ?? null) : null,
    callerPlace: stage.callerPlace,
    units: unitsOf(attempts),
    exitCode: runs.at(-1)?.exitCode ?? null,
    durationMs: runs.reduce((sum, { durationMs }) => sum + durationMs, 0),
    startUpMs: Math.max(0, (attempts[0]?.arrivedMs ?? 0) - (events.find(({ kind }) => kind === 'start')?.atMs ?? 0)),
    printed: stage.transcript.lines(),
  };
}

/** A missing identifier, a bill that is too high or a broken invariant says nothing of the shape of an answer. */
function failedUnexplained({ doubts, findings }: TrialReport): boolean {
  return (
    doubts.length > 0 ||
    findings.some(({ harm }) => !['one-identifier', 'billed-twice', 'assertion-failed'].includes(harm))
  );
}
