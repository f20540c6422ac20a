import { CREATE_PATH } from '../contract/call.ts';
import { printable } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import { describeClientSaw } from '../journal/describe.ts';
import { formatDuration } from '../time/duration.ts';
import type { Finding } from './finding.ts';
import { doubtsAbout } from './judge.ts';
import { lateWork } from './late-work.ts';
import type { MistakeName } from './list.ts';
import { someOf } from './phrases.ts';
import { strayNotes } from './report-lines.ts';
import { isWaitingAsTold, stuckAttempt } from './stopped-run.ts';
import type { ClientRun, TrialEvidence, TrialInput } from './trial-evidence.ts';
import { gotResult, wasRefused } from './what-client-knew.ts';

const KEEPS_STATE =
  'If the client remembers what it has done, keep that in NORYO_SIM_STATE_DIR, or clear it with --before.';
const NEVER_RELEASED =
  'A hold was never released, since check arms only the faults of a scenario and plays no steps. Use slow-engine for a wait that ends by itself.';
const KILL_MISSED =
  'The kill did not reach the process that made the call, which went on to get its answer. Start that process with --service, or as the command itself. A signal does not reach into a container.';
const EXPLAINS_THE_LIMIT: MistakeName[] = [
  'no-timeout',
  'still-retrying',
  'not-recovered',
  'result-missing',
  'result-stale',
];

/** Why a trial proves nothing, and what to try. `found` includes what is waived, which explains as much. */
export function trialDoubts(trial: TrialEvidence, found: Finding[]): string[] {
  const { attempts, runs, baseline, results, mayStop } = trial;
  // It need only have tried. A service may well refuse to run like that.
  if (trial.isUntrusted && (attempts.length > 0 || trial.strays.length > 0)) return [];
  const ofService = runs.flatMap((run) => serviceDoubts(run, trial));
  if (ofService.length > 0) return ofService;
  if (attempts.length === 0) return [whyNoAttempt(trial)];
  if (attempts.some(({ state }) => state === 'held')) return [NEVER_RELEASED];
  const has = (...names: MistakeName[]): boolean => found.some(({ mistake }) => names.includes(mistake));
  const isOutOfTime = (run: ClientRun): boolean => run.stoppedBy === 'time-limit' && !isWaitingAsTold(run);
  const doubts = [
    ...(has(...EXPLAINS_THE_LIMIT) ? [] : runs.filter(isOutOfTime).map(whyTimeRanOut)),
    ...(baseline && !has('body-changed', 'key-reused') ? runs.flatMap((run) => newRefusal(run, baseline)) : []),
    ...(baseline === null && runs[0]?.stoppedBy === 'max-attempts'
      ? ['The command was stopped. Raise --max-attempts.']
      : []),
    ...(attempts.some(outlivedItsKill) ? [KILL_MISSED] : []),
    ...shortBaseline(trial),
    // A client that stopped before its first result may not even have made its table.
    ...(results?.failure && baseline && !mayStop ? [results.failure] : []),
    ...doubtsAbout(trial),
  ];
  const didLess = runs[0]?.exitCode === 0 && attempts.length < (baseline?.length ?? 0);
  return doubts.length > 0 && didLess ? [...doubts, KEEPS_STATE] : doubts;
}

/** What `happy-path` lacks to serve as a baseline, if it ran to its end. */
export function shortfallOfBaseline({ attempts, runs: [run] }: TrialInput): string | null {
  if (attempts.length === 0 || !run || run.stoppedBy !== null) return null;
  if (!run.exitCode && attempts.some(gotResult)) return null;
  const refused = attempts.find(wasRefused);
  const lack = run.exitCode ? `the command exited ${run.exitCode}` : 'no attempt got a 200';
  return `With no fault armed, ${lack}.${refused ? ` Noryo answered ${describeRefusal(refused)}.` : ''}`;
}

function serviceDoubts({ stoppedBy, neverReady, durationMs }: ClientRun, { events }: TrialInput): string[] {
  if (stoppedBy === 'service-died') {
    const exitCode = events.findLast(({ kind, process }) => kind === 'exit' && process === 'service')?.exitCode;
    const hint = exitCode === 0 ? 'It must stay in the foreground until it is stopped.' : 'Its output may say why.';
    return [`The service exited ${exitCode} by itself${neverReady ? ', before it was ready' : ''}. ${hint}`];
  }
  if (!neverReady || stoppedBy !== 'time-limit') return [];
  const printed = neverReady.length > 0 ? ['It last printed:', ...neverReady.slice(-3).map((line) => `  ${line}`)] : [];
  const doubt = `The service was not ready after ${formatDuration(durationMs)}: --ready never exited 0. See that it asks the service on NORYO_SIM_SERVICE_PORT, or raise --time-limit.`;
  return [[doubt, ...printed].join('\n')];
}

function shortBaseline(trial: TrialInput): string[] {
  const late = lateWork(trial);
  if (late.length === 0) return [];
  return [
    `The service did work that it had not done in happy-path: ${someOf(late)}. So the two bills cannot be compared. Raise --idle above its longest pause between jobs, and give it the same work each time.`,
  ];
}

function whyNoAttempt({ strays, baseline, runs: [run] }: TrialInput): string {
  const client = run?.isService ? 'service' : 'command';
  const handshake = strays.find(({ reason }) => reason === 'handshake-failed');
  const unreadable = strays.find(({ reason }) => reason === 'unreadable-request');
  if (unreadable) return `The ${client} made no attempt, because ${unreadable.cause}.`;
  if (handshake) {
    return `The ${client} made no attempt, because ${handshake.cause}. check has set the usual variables for Node, Python, curl, Go and Java. If the client has roots of its own, add the file in NORYO_SIM_CA_FILE to them.`;
  }
  if (strays.length > 0 && !baseline) {
    return `The ${client} made no attempt. ${strayNotes(strays).join(' ')} NORYO_BASE_URL is an origin: POST to ${CREATE_PATH} below it.`;
  }
  if (baseline) return `The ${client} made no attempt this time. ${KEEPS_STATE}`;
  const remedy = 'read its base URL from NORYO_BASE_URL, or give --port if its URL is fixed.';
  if (run?.exitCode) {
    const hint = run.isService
      ? 'If the service was not listening yet, give --ready.'
      : `If it called another address, have it ${remedy}`;
    return `The command failed, with exit code ${run.exitCode}, and ${run.isService ? 'the service ' : ''}never called the simulator. Its output may say why. ${hint}`;
  }
  if (run?.isService)
    return `The service never called the simulator. If it is slow to find its work, raise --idle. Otherwise have it ${remedy}`;
  return `The command ${run?.exitCode === 0 ? 'exited 0' : 'reached the time limit'} and never called the simulator. Have it ${remedy}`;
}

function whyTimeRanOut(run: ClientRun): string {
  const [client, limit] = [run.isService ? 'service' : 'command', formatDuration(run.durationMs)];
  if (stuckAttempt(run)) {
    return `The ${client} was still waiting for an answer after ${limit}. It has a longer timeout, or none. Shorten the timeout for this check, or give a --time-limit that it should beat.`;
  }
  return run.isService
    ? `The service or its command was still at work after ${limit}. Raise --time-limit, or give it less to do.`
    : `The command was still running after ${limit}. Raise --time-limit, or shorten the client's timeout and pauses for this check. If it never exits, run it with --service.`;
}

/** SIGKILL closes a connection at once, so an answer that was kept back for a while should have found it closed. */
function outlivedItsKill(attempt: Attempt): boolean {
  const wasKeptBack = attempt.effects.some(({ effect, signal, delayMs, point }) => {
    return effect === 'killed' && signal === 'SIGKILL' && (delayMs > 0 || point === 'engine');
  });
  return wasKeptBack && attempt.clientSaw?.outcome === 'answer';
}

/** The command failed over a refusal that no rule gave, and that it does not meet when nothing fails. */
function newRefusal({ attempts, exitCode, isService }: ClientRun, baseline: Attempt[]): string[] {
  if (!(exitCode || isService) || baseline.some(wasRefused)) return [];
  const isInjected = ({ effects }: Attempt): boolean => effects.some(({ effect }) => effect === 'refused');
  const refused = attempts.find((attempt) => wasRefused(attempt) && !isInjected(attempt));
  if (!refused) return [];
  const what = isService ? 'The service got' : `The command exited ${exitCode} after`;
  return [`${what} ${describeRefusal(refused)}. See that it sends the same data each time.`];
}

function describeRefusal(attempt: Attempt): string {
  return `${describeClientSaw(attempt)}: ${printable(attempt.noryoDid?.detail ?? '')}`;
}
