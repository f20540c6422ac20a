import { CREATE_PATH } from '../contract/call.ts';
import { printable } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import { describeClientSaw } from '../journal/describe.ts';
import { formatDuration } from '../time/duration.ts';
import type { Finding } from './finding.ts';
import { doubtsAbout } from './judge.ts';
import type { MistakeName } from './list.ts';
import { strayNotes } from './report-lines.ts';
import { isWaitingAsTold, stuckAttempt } from './stopped-run.ts';
import type { ClientRun, TrialEvidence, TrialInput } from './trial-evidence.ts';
import { gotResult, wasRefused } from './what-client-knew.ts';

const KEEPS_STATE = 'If the client remembers what it has done, clear that with --before.';
const NEVER_RELEASED =
  'A hold was never released, since check arms only the faults of a scenario and plays no steps. Use slow-engine for a wait that ends by itself.';

/** Why a trial proves nothing, and what to try. `found` includes what is waived, which explains as much. */
export function trialDoubts(trial: TrialEvidence, found: Finding[]): string[] {
  const { attempts, runs, baseline } = trial;
  if (attempts.length === 0) return [whyNoAttempt(trial)];
  if (attempts.some(({ state }) => state === 'held')) return [NEVER_RELEASED];
  const has = (...names: MistakeName[]): boolean => found.some(({ mistake }) => names.includes(mistake));
  const doubts = [
    ...runs.flatMap((run) =>
      run.stoppedBy === 'time-limit' && !has('no-timeout', 'still-retrying') && !isWaitingAsTold(run)
        ? whyTimeRanOut(run)
        : [],
    ),
    ...(baseline && !has('body-changed', 'key-reused') ? runs.flatMap((run) => newRefusal(run, baseline)) : []),
    ...(baseline === null && runs[0]?.stoppedBy === 'max-attempts'
      ? ['The command was stopped. Raise --max-attempts.']
      : []),
    ...doubtsAbout(trial),
  ];
  const didLess = runs[0]?.exitCode === 0 && attempts.length < (baseline?.length ?? 0);
  return doubts.length > 0 && didLess ? [...doubts, KEEPS_STATE] : doubts;
}

/** What `happy-path` lacks to serve as a baseline, if it ran to its end. */
export function shortfallOfBaseline({ attempts, runs }: TrialInput): string | null {
  const exitCode = runs[0]?.exitCode ?? null;
  if (attempts.length === 0 || exitCode === null || (exitCode === 0 && attempts.some(gotResult))) return null;
  const refused = attempts.find(wasRefused);
  const lack = exitCode === 0 ? 'no attempt got a 200' : `the command exited ${exitCode}`;
  return `With no fault armed, ${lack}.${refused ? ` Noryo answered ${describeRefusal(refused)}.` : ''}`;
}

function whyNoAttempt({ strays, baseline, runs }: TrialInput): string {
  if (baseline) return `The command made no attempt this time. ${KEEPS_STATE}`;
  if (strays.length > 0) {
    return `The command made no attempt. ${strayNotes(strays).join(' ')} NORYO_BASE_URL is an origin: POST to ${CREATE_PATH} below it.`;
  }
  const exitCode = runs[0]?.exitCode ?? null;
  const remedy = 'read its base URL from NORYO_BASE_URL, or give --port if its URL is fixed.';
  if (exitCode) {
    return `The command failed, with exit code ${exitCode}, and never called the simulator. Its output may say why. If it called another address, have it ${remedy}`;
  }
  return `The command ${exitCode === 0 ? 'exited 0' : 'reached the time limit'} and never called the simulator. Have it ${remedy}`;
}

function whyTimeRanOut(run: ClientRun): string {
  const limit = formatDuration(run.durationMs);
  return stuckAttempt(run)
    ? `The command was still waiting for an answer after ${limit}. It has a longer timeout, or none. Shorten the timeout for this check, or give a --time-limit that it should beat.`
    : `The command was still running after ${limit}. Raise --time-limit, or shorten the client's timeout and pauses for this check.`;
}

/** The command failed over a refusal that no rule gave, and that it does not meet when nothing fails. */
function newRefusal({ attempts, exitCode }: ClientRun, baseline: Attempt[]): string[] {
  if (!exitCode || baseline.some(wasRefused)) return [];
  const refused = attempts.find(
    (attempt) => wasRefused(attempt) && !attempt.effects.some(({ effect }) => effect === 'refused'),
  );
  if (!refused) return [];
  return [
    `The command exited ${exitCode} after ${describeRefusal(refused)}. See that it sends the same data each time.`,
  ];
}

function describeRefusal(attempt: Attempt): string {
  return `${describeClientSaw(attempt)}: ${printable(attempt.noryoDid?.detail ?? '')}`;
}
