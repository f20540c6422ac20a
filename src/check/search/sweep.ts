import { type Step, withoutValues } from '../../client/trace/step.ts';
import type { StepReader } from '../../client/trace/step-reader.ts';
import { type Brake, CHANGES, findStrace, OPENS } from '../../client/trace/strace.ts';
import { counted } from '../../common/phrases.ts';
import { HARMS } from '../../judge/mistakes.ts';
import { formatDuration, HOUR_MS } from '../../time/duration.ts';
import { elapsedMs } from '../../time/real-time.ts';
import { inOrder } from '../in-order.ts';
import { asInconclusive, type TrialResult, unstagedResult } from '../run-trial.ts';
import { sourceOfStep, tracedTrial } from '../trials/killed-at-every-write.ts';
import type { Sweep, Trial } from '../trials/trial.ts';
import { isOfKind, kindsOf, type PlannedTarget, type Target, targetsIn } from './crash-targets.ts';

/** Past either of these, nobody would wait for the end. */
const MAX_KILLS = 400;
const MAX_ESTIMATE_MS = HOUR_MS / 2;
/** A kill that comes late is a real crash all the same, but its step is tried again, with this much longer a brake. */
const BRAKE_GROWTH = [1, 4, 12];
/** What the brake may add to a run at first, and the least and the most for each call. */
const BRAKE_MS = { inAll: 600, least: 4, most: 40 };

export interface SweepTools {
  jobs: number;
  signal: AbortSignal;
  run(trial: Trial, signal: AbortSignal): Promise<TrialResult>;
  sweeping(plan: SweepPlan): void;
  /** After each step. */
  searched(done: number): void;
}

export interface SweepPlan {
  steps: number;
  count: number;
  estimateMs: number;
}

interface Outcome {
  target: PlannedTarget;
  result: TrialResult;
  wasReached: boolean;
}

/** Kills the client after each kind of its own writes, until that does harm. Text in place of a result says why it is skipped. */
export async function sweep(trial: Sweep, baseline: TrialResult, given: SweepTools): Promise<TrialResult | string> {
  const { path: strace, problem } = await findStrace();
  if (strace === undefined) return unstagedResult(trial, baseline, `The crash suite cannot run: ${problem}`);
  const tools = { ...given, strace };
  const startMs = elapsedMs();
  const listing = tracedTrial('listing the writes', tools.strace);
  const listed = await tools.run(listing, tools.signal);
  const finish = (result: TrialResult, target?: Target): TrialResult => ({
    ...result,
    trial: target ? { ...trial, source: sourceOfStep(target) } : trial,
    durationMs: elapsedMs() - startMs,
  });
  const inconclusive = (doubt: string): TrialResult => finish(asInconclusive(listed, doubt));

  // Harm that was seen stands, though strace may have brought it about.
  if (listed.findings.some(({ mistake }) => HARMS.includes(mistake))) return finish(listed);
  const reader = listing.reader as StepReader;
  const trouble = whyTraceIsUnusable(listed, reader);
  if (trouble) return inconclusive(trouble);
  if (reader.steps.length === 0) return 'the client writes nothing of its own';
  const targets = trial.only ? onlyTarget(trial.only, reader.steps) : targetsIn(reader.steps);
  if (targets.length === 0) return inconclusive('The client no longer makes that write. Run all of --suite crash.');
  // Each step takes a traced run, and then the restart.
  const estimateMs = (targets.length * 2 * listed.durationMs) / Math.min(tools.jobs, targets.length);
  if (targets.length > MAX_KILLS || estimateMs > MAX_ESTIMATE_MS) {
    return inconclusive(
      `The sweep is too large: ${counted(targets.length, 'kill')} among ${kindsOf(reader.steps).size} kinds of write, which would take about ${formatDuration(estimateMs)}. Give the client fewer rows, move its migrations and builds to --before, or raise --jobs.`,
    );
  }

  tools.sweeping({ steps: reader.steps.length, count: targets.length, estimateMs });
  const outcomes: Outcome[] = [];
  for await (const outcome of inOrder(targets, tools, (target, signal) =>
    strike(target, reader, { ...tools, signal }),
  )) {
    tools.searched(outcomes.push(outcome));
    if (outcome.result.verdict === 'fail') break;
  }
  const worst =
    outcomes.find(({ result }) => result.verdict === 'fail') ??
    outcomes.find(({ result }) => result.verdict === 'inconclusive') ??
    outcomes.find(({ result }) => result.findings.length > listed.findings.length) ??
    outcomes.find(({ result }) => result.waived.length > listed.waived.length);
  const shown = worst?.result ?? outcomes.find(({ wasReached }) => wasReached)?.result ?? listed;
  return finish(
    withCoverage(shown, outcomes, reader.steps),
    worst?.result.verdict === 'inconclusive' ? undefined : worst?.target,
  );
}

/** What keeps us from trusting the trace. None of it is the client's fault. */
function whyTraceIsUnusable(
  { verdict, doubts, findings }: TrialResult,
  { unreadableLines, calls }: StepReader,
): string | null {
  if (unreadableLines > 0) {
    return `noryo-sim could not read ${counted(unreadableLines, 'line')} of strace's output, and so may not know every write. Try another version of strace: 6.1 is known to work.`;
  }
  if (verdict !== 'pass') {
    return `The client passes happy-path, but not under strace, which slows it and keeps sudo from working. Give it longer timeouts, or lower --jobs. ${doubts[0] ?? findings[0]?.message}`;
  }
  if (calls > 0) return null;
  return "The trace does not show the client's calls to Noryo, so it cannot be trusted to show its writes. Start the process that does the work as the command or the --service, with no container or proxy in between.";
}

function onlyTarget(target: Target, steps: Step[]): PlannedTarget[] {
  const alike = steps.filter((step) => isOfKind(step, target.kind));
  const step = alike[target.occurrence - 1] ?? alike.at(-1);
  return step ? [{ ...target, step }] : [];
}

async function strike(
  target: PlannedTarget,
  listed: StepReader,
  tools: SweepTools & { strace: string },
  tries = 0,
): Promise<Outcome> {
  const brake = brakeFor(target.step, listed, BRAKE_GROWTH[tries] as number);
  const trial = tracedTrial(`write ${listed.steps.indexOf(target.step) + 1}`, tools.strace, {
    target,
    brake,
    listed: listed.steps,
  });
  const result = await tools.run(trial, tools.signal);
  // The first write of a kind is the likeliest to come in another run.
  const mayLand = trial.landing === 'late' || (trial.landing === undefined && target.occurrence === 1);
  const isFinal = !mayLand || result.verdict === 'fail' || tries + 1 === BRAKE_GROWTH.length;
  return isFinal ? { target, result, wasReached: trial.landing === 'there' } : strike(target, listed, tools, tries + 1);
}

/** The client is held as it returns from the step's own system call. A start opens thousands of files, so an open is held at the next write. */
function brakeFor({ syscall }: Step, { counts }: StepReader, growth: number): Brake {
  const [syscalls, at] = OPENS.includes(syscall) ? ([CHANGES, 'enter'] as const) : [[syscall], 'exit' as const];
  const held = syscalls.reduce((sum, name) => sum + (counts.get(name) ?? 0), 0);
  return { syscalls, at, ms: growth * Math.max(BRAKE_MS.least, Math.min(BRAKE_MS.most, BRAKE_MS.inAll / held)) };
}

/** Says what was there to be tried, and what was really reached. */
function withCoverage(result: TrialResult, outcomes: Outcome[], steps: Step[]): TrialResult {
  const kinds = [...kindsOf(steps).values()].map((alike) => {
    const own = outcomes.filter(({ target }) => alike.includes(target.step));
    const [{ label, numbered, service }] = alike as [Step];
    const isVaried = alike.some((step) => step.label !== label);
    const what = numbered ? label.replace(/ \d+ to /, 's to ') : isVaried ? withoutValues(label) : label;
    const name = service ? `${what} in ${service}` : what;
    return { name, steps: alike.length, tried: own.length, reached: own.filter(({ wasReached }) => wasReached).length };
  });
  const reached = kinds.filter((kind) => kind.reached > 0);
  const missed = kinds.filter((kind) => kind.tried > 0 && kind.reached === 0);
  const note = [
    `The client made ${counted(steps.length, 'write')} of ${counted(kinds.length, 'kind')}, and was killed after ${reached.reduce((sum, kind) => sum + kind.reached, 0)}`,
    reached.length > 0
      ? `: ${reached.map((kind) => `${kind.name} (${kind.reached} of ${kind.steps})`).join(', ')}.`
      : '.',
    result.verdict === 'fail' ? ' The sweep stopped at the first that did harm.' : '',
  ].join('');
  const covered = { ...result, writes: kinds, notes: [note, ...result.notes] };
  if (missed.length === 0 || result.verdict === 'fail') return covered;
  const doubt = `No kill landed after ${missed.map(({ name }) => name).join(', ')}, in ${BRAKE_GROWTH.length} tries. The machine may be too busy: lower --jobs. Or that write does not come in every run, or its name changes: make it the same each time.`;
  return { ...asInconclusive(covered, doubt), findings: result.findings, doubts: [doubt, ...result.doubts] };
}
