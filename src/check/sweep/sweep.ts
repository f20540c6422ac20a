import { groupBy } from '../../base/common/lists.ts';
import { counted } from '../../base/common/phrases.ts';
import { formatDuration, HOUR_MS } from '../../base/time/duration.ts';
import { elapsedMs } from '../../base/time/real-time.ts';
import type { WriteCoverage } from '../../judge/findings/check-report.ts';
import { isHarm } from '../../judge/findings/finding-groups.ts';
import { inOrder } from '../in-order.ts';
import type { TrialResult } from '../run-trial.ts';
import { asInconclusive, unstagedResult } from '../run-trial.ts';
import type { Survey, Sweep, SweepStep, Trial } from '../trials/trial.ts';
import type { Listed } from './listing.ts';
import { NOT_LISTED } from './listing.ts';

/** Past either of these, nobody would wait for the end. */
const MAX_STEPS = 400;
const MAX_ESTIMATE_MS = HOUR_MS / 2;
const TRIES = 3;

export interface SweepTools extends Omit<Survey, 'listing'> {
  baseline: TrialResult;
  /** All sweeps share one listing. */
  listed(): Promise<Listed>;
  jobs: number;
  signal: AbortSignal;
  run(trial: Trial, signal: AbortSignal): Promise<TrialResult>;
  sweeping(size: SweepSize): void;
}

export interface SweepSize {
  name: string;
  writes: number;
  count: number;
  estimateMs: number;
}

interface Outcome {
  step: SweepStep;
  result: TrialResult;
  wasReached: boolean;
}

/** Plays a sweep's steps until one does harm. Text in place of a result says why it is skipped. */
export async function sweep(trial: Sweep, tools: SweepTools): Promise<TrialResult | string> {
  const { listing, result: listed, trouble } = trial.needsListing ? await tools.listed() : NOT_LISTED;
  const startMs = elapsedMs();
  const finish = (result: TrialResult, step?: SweepStep): TrialResult => ({
    ...result,
    trial: step ? { ...trial, source: `${trial.name}:${step.id}` } : trial,
    durationMs: elapsedMs() - startMs,
  });
  const inconclusive = (doubt: string): TrialResult =>
    finish(listed ? asInconclusive(listed, doubt) : unstagedResult(trial, tools.baseline, doubt));
  // Harm that was seen stands, though our tools may have brought it about.
  if (listed?.findings.some(isHarm)) return finish(listed);
  if (trouble) return inconclusive(trouble);

  const { steps: all, doubts = [], skipReason = '' } = trial.plan({ ...tools, listing });
  const steps = all.filter(({ id }) => id === (trial.only ?? id));
  if (steps.length === 0) {
    const doubt =
      doubts[0] ?? (trial.only && `The client no longer makes that write. Run all of --scenario ${trial.name}.`);
    return doubt ? inconclusive(doubt) : skipReason;
  }
  const kinds = groupBy(steps, ({ kind }) => kind?.name ?? null);
  // Each step takes a run, and then often a restart.
  const estimateMs = (steps.length * 2 * (listed?.durationMs ?? 0)) / Math.min(tools.jobs, steps.length);
  if (steps.length > MAX_STEPS || estimateMs > MAX_ESTIMATE_MS) {
    return inconclusive(
      `The sweep is too large: ${counted(steps.length, 'step')} among ${kinds.size} kinds of write, which would take about ${formatDuration(estimateMs)}. Give the client fewer rows, move its migrations and builds to --before, or raise --jobs.`,
    );
  }
  const writeCount = [...kinds.values()].reduce((sum, [{ kind }]) => sum + (kind?.count ?? 0), 0);
  if (kinds.size > 0) tools.sweeping({ name: trial.name, writes: writeCount, count: steps.length, estimateMs });

  const outcomes: Outcome[] = [];
  for await (const outcome of inOrder(steps, tools, (step, signal) => strike(step, (one) => tools.run(one, signal)))) {
    outcomes.push(outcome);
    if (outcome.result.verdict === 'fail') break;
  }
  const worst =
    outcomes.find(({ result }) => result.verdict === 'fail') ??
    outcomes.find(({ result }) => result.verdict === 'inconclusive') ??
    outcomes.find(({ result }) => result.findings.length > 0) ??
    outcomes.find(({ result }) => result.waived.length > 0);
  const { result } = worst ?? outcomes.find(({ wasReached }) => wasReached) ?? (outcomes[0] as Outcome);
  const writes = [...kinds].map(([name, [{ kind }]]) => coverageOf(name, kind?.count ?? 0, outcomes));
  const shown =
    writes.length > 0 ? { ...result, writes, notes: [coverageNote(writes, result), ...result.notes] } : result;
  const open = [...missedDoubts(writes), ...doubts];
  if (result.verdict === 'fail' || open.length === 0) return finish(shown, worst?.step);
  return finish({ ...asInconclusive(shown, ''), findings: shown.findings, doubts: [...open, ...shown.doubts] });
}

async function strike(step: SweepStep, run: (trial: Trial) => Promise<TrialResult>, tries = 1): Promise<Outcome> {
  const trial = step.trial(tries === TRIES);
  const result = await run(trial);
  // The first write of a kind is the likeliest to come in another run.
  const mayLand = trial.hasMissed && step.id.endsWith(':1');
  const isFinal = !mayLand || result.verdict === 'fail' || tries === TRIES;
  return isFinal ? { step, result, wasReached: !trial.hasMissed } : strike(step, run, tries + 1);
}

function coverageOf(name: string, steps: number, outcomes: Outcome[]): WriteCoverage {
  const own = outcomes.filter(({ step }) => step.kind?.name === name);
  return { name, steps, tried: own.length, reached: own.filter(({ wasReached }) => wasReached).length };
}

function coverageNote(writes: WriteCoverage[], { verdict }: TrialResult): string {
  const struck = writes
    .filter(({ reached }) => reached > 0)
    .map(({ name, reached, steps }) => `${name} (${reached} of ${steps})`);
  const ending = verdict === 'fail' ? ' The sweep stopped at the first that did harm.' : '';
  return `Of ${counted(writes.length, 'kind')} of write, it struck ${struck.join(', ') || 'none'}.${ending}`;
}

function missedDoubts(writes: WriteCoverage[]): string[] {
  const missed = writes.filter(({ tried, reached }) => tried > 0 && reached === 0).map(({ name }) => name);
  if (missed.length === 0) return [];
  return [
    `Nothing landed on ${missed.join(', ')}, in ${TRIES} tries. That write does not come in every run: make it the same each time.`,
  ];
}
