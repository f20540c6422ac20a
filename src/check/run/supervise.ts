import type { Program } from '../../client/program.ts';
import { endedMs } from '../../judge/what-client-knew.ts';
import { undoneWork, workOf } from '../../judge/work.ts';
import { SECOND_MS } from '../../time/duration.ts';
import { elapsedMs } from '../../time/real-time.ts';
import type { Exit, Replica } from './replica.ts';
import type { Run } from './run.ts';

export const POLL_MS = 25;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2 * SECOND_MS;

/** Before a start that follows this many failed ones. */
export function growingPauseMs(failures: number): number {
  return failures === 0 ? 0 : Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1));
}

/** Runs the command, and again for as long as a supervisor or `--reruns` would. Null if it never ended by itself. */
export async function superviseCommand(run: Run, command: Program): Promise<number | null> {
  const { limits, replicas } = run.parts;
  let exit = await runOnEach(run, command, replicas);
  const mayRerun = rerunBudget(run);
  for (let failures = 0, isFirst = true; exit; isFirst = false) {
    const isOwed = exit.wasKilled || (isFirst && (await gaveUpDuringFailure(run, exit)));
    if (!isOwed && exit.exitCode === 0) break;
    const isRerun = !isOwed && !run.isSupervised;
    if (isRerun && !mayRerun()) break;
    if (!isOwed && run.mayStop()) break;

    if (exit.wasKilled) run.parts.plan.beforeRestart?.();
    failures = isOwed ? 0 : failures + 1;
    const pauseMs = Math.max(growingPauseMs(failures), retryAfterLeftMs(run));
    if (isRerun) limits.restartClock(pauseMs);
    await limits.sleep(pauseMs);
    exit = await runOnEach(run, command, [replicas.find(({ state }) => state === 'ready') ?? replicas[0]]);
  }
  return exit?.exitCode ?? null;
}

/** Asked after each failed run. A queue counts tries for each job, so the count starts again whenever a run finishes some work. */
function rerunBudget(run: Run): () => boolean {
  const { options, limits } = run.parts;
  let [left, fewestUndone] = [options.reruns, Number.POSITIVE_INFINITY];
  return () => {
    if (options.reruns === 0 || !limits.attempts().some(({ effects }) => effects.length > 0)) return false;
    // An answer may come too late for the client, and its job be finished only by the run that reaches the next.
    const undone = undoneCount(run, true) + untriedCount(run);
    if (undone < fewestUndone) [left, fewestUndone] = [options.reruns, undone];
    left -= 1;
    return left >= 0;
  };
}

/** The failure then ends. A worker that leaves a job queued for its next run may well exit 0. */
async function gaveUpDuringFailure(run: Run, { exitCode }: Exit): Promise<boolean> {
  const { options, plan } = run.parts;
  // The command may return long before its service has given up.
  if (!plan.failure || (options.service && exitCode === 0)) return false;
  await run.endFailure();
  return exitCode !== 0 || (!plan.failure.isUnseen && undoneCount(run) > 0);
}

/** Of two copies, one may bow out with any exit code, so long as the other does the work. */
async function runOnEach(run: Run, command: Program, replicas: Replica[]): Promise<Exit | null> {
  const all = await Promise.all(replicas.map((replica) => runWhenReady(run, command, replica)));
  const exits = all.flatMap((exit) => exit ?? []);
  if (run.isOver) return null;
  const failed = exits.find(({ exitCode }) => exitCode !== 0);
  const succeeded = exits.find(({ exitCode }) => exitCode === 0);
  const countsAsFailed = failed && (!succeeded || (!run.parts.options.service && undoneCount(run) > 0));
  return (countsAsFailed ? failed : succeeded) ?? null;
}

async function runWhenReady(run: Run, command: Program, replica: Replica): Promise<Exit | null> {
  const { options, limits, replicas } = run.parts;
  let aloneSinceMs = Number.POSITIVE_INFINITY;
  while (replica.state === 'starting' && !run.isOver) {
    if (replicas.some(({ state }) => state === 'ready')) aloneSinceMs = Math.min(aloneSinceMs, elapsedMs());
    // A standby may wait for the other copy's lock, and never get ready.
    if (elapsedMs() - aloneSinceMs > options.idleMs) return null;
    await limits.sleep(POLL_MS);
  }
  if (run.isOver || replica.state === 'gone') return null;
  run.noteStart();
  return replica.execute('command', command, limits.signal);
}

function undoneCount({ parts: { limits, baseline } }: Run, everyRefresh = false): number {
  return undoneWork(limits.attempts(), baseline?.attempts ?? [], { everyRefresh }).length;
}

function untriedCount({ parts: { limits, baseline } }: Run): number {
  const tried = new Set(limits.attempts().map(workOf));
  return baseline?.attempts.filter((attempt) => !tried.has(workOf(attempt))).length ?? 0;
}

function retryAfterLeftMs({ parts: { limits } }: Run): number {
  const told = limits.attempts().filter(({ clientSaw }) => clientSaw?.retryAfterMs);
  const dueMs = told.reduce((latest, one) => Math.max(latest, endedMs(one) + (one.clientSaw?.retryAfterMs ?? 0)), 0);
  return dueMs - elapsedMs();
}
