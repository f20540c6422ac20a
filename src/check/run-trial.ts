import { InputError } from '../base/input/input-error.ts';
import type { Doubt } from '../judge/doubts.ts';
import type { WriteCoverage } from '../judge/findings/check-report.ts';
import type { Finding } from '../judge/findings/finding.ts';
import { type TrialReport, trialReport } from '../judge/findings/trial-report.ts';
import { unmatchedNote } from '../judge/findings/unmatched-merchants.ts';
import { answersBy, type Judgement, judge } from '../judge/judge.ts';
import type { Leniency } from '../judge/verdict.ts';
import { unitsOf } from '../judge/what-client-knew.ts';
import { shapeNotes } from '../judge/words/shape.ts';
import { startServer } from '../server/http/start-server.ts';
import { parseRule } from '../simulator/faults/parse-rule.ts';
import type { PrintedLine } from '../simulator/journal/printed.ts';
import type { TimelineEvent } from '../simulator/journal/timeline.ts';
import type { SimulationOptions } from '../simulator/simulation.ts';
import { withScenario } from '../simulator/with-scenario.ts';
import { runSetUp } from './lines/trial-lines.ts';
import { requireStoredRows } from './results/baseline-results.ts';
import type { Baseline } from './run/run-options.ts';
import { Sandbox } from './sandbox.ts';
import { Stage, type StageOptions } from './stage.ts';
import { LONG_STALL_MS, mayRestOnUnreadAnswers, STALL_MS, StarvationWatch } from './starvation.ts';
import { Teardown } from './teardown.ts';
import { tellsToWaitLong } from './trials/first-pause.ts';
import { armMidRun } from './trials/mid-run.ts';
import type { ListedTrial, Trial } from './trials/trial.ts';
import type { Program } from './worker/program.ts';
import { storesNotRunning } from './worker/relay/relay.ts';
import { storesIn } from './worker/relay/store-url.ts';

/** The default limit would drop attempts of a long batch. The journal's bound in bytes still holds. */
const JOURNAL_LIMIT = 1_000_000;
const TRIES = 3;
/** These doubts often come from bad timing, so the trial is run again. */
const PASSING_DOUBTS: Doubt['why'][] = ['unfired', 'unstaged', 'unfinished', 'kill-late'];
const STARVED = `The machine was too busy to judge the client: ${TRIES} times over, answers came late or went unread, which can make a sound client time out, or hide an early retry. Lower --jobs, or give the client a longer timeout.`;
const UNREAD = `It was run ${TRIES} times. In an earlier try the client seemed to ignore an answer, as it does if a busy machine makes it time out before reading that.`;
const PAUSE_UNKNOWN =
  'After a 503, the client had not retried by the time limit, so we could not watch it for longer than its first pause. Raise --time-limit above that pause, or shorten the pause for this check. If it does not retry by itself, give --pending.';

export interface TrialOptions
  extends StageOptions,
    Leniency,
    Pick<SimulationOptions, 'settings' | 'merchants' | 'wire'> {
  host?: string;
  port?: number;
  /** `--no-results`: the client stores nothing that could be looked at. */
  storesNothing?: boolean;
  /** More variables for the client, with their placeholders. */
  env?: Record<string, string>;
  /** Runs after each trial, however that ended. */
  after?: Program;
}

export interface TrialResult extends TrialReport, Baseline {
  trial: ListedTrial;
  seed: number;
  /** Set if the run showed that the trial does not apply to this client. */
  skipReason: string | null;
  /** How many rows it was about. */
  rowCount: number;
  /** The members of a request's body that Noryo bills by. */
  economicFields: string[];
  /** The starts, kills and exits of the client's processes, on the scale of an attempt's `arrivedMs`. */
  events: readonly TimelineEvent[];
  units: number;
  /** The command's last exit code. Null if it was stopped, or there is none. */
  exitCode: number | null;
  /** What the client's processes printed, and `--recover` and `--assert`. Of a flood, only the end is kept. */
  printed: PrintedLine[];
  writes?: WriteCoverage[];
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

/** Plays a trial and judges the client. It tries again if the fault missed, or if an overloaded machine may explain a failure. */
export async function runTrial(trial: Trial, context: TrialContext, options: TrialOptions): Promise<TrialResult> {
  const { baseline } = context;
  let suspectTries = 0;
  for (let tries = 1; ; tries += 1) {
    const watch = new StarvationWatch();
    const { result, judgement } = await playOnce(trial, context, options, watch).finally(() => watch.stop());
    // Such a failure stands once it has been seen twice, and is cleared only if it comes in no other try.
    const isFirstSuspect = mayRestOnUnreadAnswers(judgement, options) && ++suspectTries === 1;
    const isUncleared = suspectTries > 0 && result.verdict === 'pass';
    // A brief stall seldom causes the same failure twice, so after the first try only a long one is an excuse.
    const isStarved =
      result.verdict === 'fail'
        ? isFirstSuspect || watch.explains(judgement, options, tries === 1 ? STALL_MS : LONG_STALL_MS)
        : result.verdict === 'pass' && watch.hidesEarlyRetries(result.attempts);
    const doubts = judgement.doubts.filter(({ why }) => why !== 'no-results');
    const isUnlucky =
      result.verdict === 'inconclusive' && doubts.length > 0 && doubts.every(({ why }) => PASSING_DOUBTS.includes(why));
    if ((isStarved || isUncleared || (isUnlucky && baseline)) && tries < TRIES) continue;
    if (isStarved) return asInconclusive(result, STARVED);
    if (tries > 1 && result.verdict !== 'fail')
      result.notes.push(
        suspectTries > 0 ? UNREAD : `It was run ${tries} times, since a try before the last proved nothing.`,
      );
    const hasRunWell = result.verdict !== 'fail' && doubts.every(({ why }) => why === 'results-unread');
    if (!baseline && hasRunWell) requireStoredRows(judgement.record);
    const isUnwatched = result.verdict === 'pass' && baseline?.firstPauseMs === null && tellsToWaitLong(trial);
    return withoutUsualWarnings(isUnwatched ? asInconclusive(result, PAUSE_UNKNOWN) : result, baseline);
  }
}

/** For trouble of our own, after which no finding can be trusted. */
export function asInconclusive(result: TrialResult, doubt: string): TrialResult {
  const answers = answersBy((question) => (result.answers[question] === 'unasked' ? 'unasked' : 'unknown'));
  return { ...result, verdict: 'inconclusive', answers, findings: [], doubts: [doubt] };
}

/** For a trial that cannot be staged here, and so is not run. */
export function unstagedResult(trial: ListedTrial, baseline: TrialResult, doubt: string): TrialResult {
  const nothing = {
    attempts: [],
    events: [],
    printed: [],
    waived: [],
    notes: [],
    units: 0,
    durationMs: 0,
    exitCode: null,
  };
  return asInconclusive({ ...baseline, ...nothing, trial }, doubt);
}

/** Leaves out the warnings that `happy-path` has already reported. */
function withoutUsualWarnings(result: TrialResult, baseline: TrialResult | null): TrialResult {
  const without = (found: Finding[], usual: Finding[] = []): Finding[] =>
    found.filter(({ mistake, severity }) => severity === 'error' || !usual.some((one) => one.mistake === mistake));
  return {
    ...result,
    findings: without(result.findings, baseline?.findings),
    waived: without(result.waived, baseline?.waived),
  };
}

function playOnce(
  trial: Trial,
  { seed, baseline, slot, onAfterFailure }: TrialContext,
  options: TrialOptions,
  watch: StarvationWatch,
): Promise<{ result: TrialResult; judgement: Judgement }> {
  const { host, port, settings, merchants, wire, env } = options;
  const needsResults = trial.needsResults && !options.storesNothing;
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
          nameSuffixes: trial.nameSuffixes,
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
    stage = new Stage(server, sandbox, baseline, { ...options, isUntrusted: trial.isUntrusted, needsResults });
    if (trial.rule) armMidRun(stage, parseRule(trial.rule), trial.among);
    await (trial.play?.(stage) ?? stage.run(trial.plan));
    const judgement = judge(stage.history());
    if (!baseline && judgement.breaks.length + judgement.doubts.length > 0)
      stage.notes.push(...(await storesNotRunning(storesIn(await sandbox.env(1)).stores)));
    return { judgement, result: { ...resultOf(stage, judgement, options), trial, seed } };
  });
}

/** `--after` gets its own abort signal, since it must run after Ctrl-C too. */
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
  const { history, rows } = judgement.record;
  const { attempts, events, runs, results, baseline } = history;
  const unmatched = !baseline && unmatchedNote(stage.server.simulation.merchantUse);
  const report = trialReport(judgement, leniency);
  return {
    ...report,
    notes: [
      ...stage.notes,
      ...(stage.chronicle.corruption ? [stage.chronicle.corruption] : []),
      ...report.notes,
      ...(baseline ? [] : [...shapeNotes(history, failedUnexplained(report)), ...(unmatched ? [unmatched] : [])]),
    ],
    skipReason: stage.skipReason,
    rowCount: rows.length,
    economicFields: stage.controls.settings().economicFields,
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

/** A missing identifier, a wrong bill or a broken invariant says nothing of the shape of an answer. */
function failedUnexplained({ doubts, findings }: TrialReport): boolean {
  const explained = ['one-identifier', 'billed-twice', 'work-skipped', 'assertion-failed'];
  return doubts.length > 0 || findings.some(({ mistake }) => !explained.includes(mistake));
}
