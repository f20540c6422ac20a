import { counted } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import { formatDuration } from '../../base/time/duration.ts';
import { CREATE_PATH } from '../../noryo/contract/call.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw } from '../../simulator/journal/describe.ts';
import { quoting } from '../../simulator/journal/printed.ts';
import { titleOf } from '../../simulator/journal/timeline.ts';
import type { Doubt } from '../doubts.ts';
import { someRows, strayNotes } from '../findings/phrases.ts';
import { explainUnfired } from '../findings/unfired-rules.ts';
import type { ClientRun, History } from '../history.ts';
import { exampleOf } from '../rows/row.ts';
import { stuckAttempt } from '../run-endings.ts';
import { wasRefused } from '../what-client-knew.ts';
import type { Context } from './wording.ts';

const KEEPS_STATE =
  'If the client remembers what it has done, keep that in NORYO_SIM_STATE_DIR, or clear it with --before.';

/** Why a run proves nothing, and what to try. */
export function doubtSentences(doubts: Doubt[], context: Context): string[] {
  const { attempts, baseline, runs } = context.record.history;
  const sentences = doubts.flatMap((doubt) => sentenceFor(doubt, context));
  const didLess = runs[0]?.exitCode === 0 && attempts.length > 0 && attempts.length < (baseline?.length ?? 0);
  return doubts.some(({ why }) => why === 'unfired') && didLess ? [...sentences, KEEPS_STATE] : sentences;
}

function sentenceFor(doubt: Doubt, { record: { history }, namesOf }: Context): string | string[] {
  switch (doubt.why) {
    case 'no-attempt':
      return whyNoAttempt(history);
    case 'never-released':
      return 'A hold was never released, since check arms only the faults of a scenario and plays no steps. Use slow-engine for a wait that ends by itself.';
    case 'too-many-attempts':
      return 'The command was stopped. Raise --max-attempts.';
    case 'kill-missed':
      return 'The kill did not reach the process that made the call. Start that process with --service, or as the command itself. A signal does not reach into a container, or through a proxy.';
    case 'kill-late':
      return 'The client had exited by itself before the kill could land. Lower --jobs.';
    case 'unstaged':
      return doubt.sentence;
    case 'no-results':
      return 'A lost row cannot be seen without --results. Give it a shell line that prints the stored rows or, if the client stores nothing, give --no-results.';
    case 'results-unread':
      return history.results?.failure ?? [];
    case 'rows-left':
      return `The client stopped before it had finished ${someRows(namesOf(doubt.rows))}, and we cannot tell why. Its output may say. If a queue or cron would run it again, give --reruns.`;
    case 'may-be-waiting':
      return `The service was told to wait, and has not finished ${someRows(namesOf(doubt.rows))} since. That may be dropped, or only waiting. Give --pending, to count the jobs that are waiting, or --recover, to end their delays.`;
    case 'dropped':
      return `The journal dropped ${counted(history.dropped, 'attempt')}. Raise the journalLimit setting.`;
    case 'service-died': {
      const { exitCode, service } =
        history.events.findLast(({ kind, process }) => kind === 'exit' && process === 'service') ?? {};
      const hint = exitCode === 0 ? 'It must stay in the foreground until it is stopped.' : 'Its output may say why.';
      return `The ${titleOf({ service })} exited ${exitCode} by itself${doubt.run.neverReady ? ', before it was ready' : ''}. ${hint}`;
    }
    case 'never-ready': {
      const said = `The ${titleOf({ service: doubt.run.neverReady?.service })} was not ready after ${formatDuration(doubt.run.durationMs)}: --ready never exited 0. See that it asks the service on NORYO_SIM_SERVICE_PORT, or raise --time-limit.`;
      return quoting(said, doubt.run.neverReady?.printed ?? []);
    }
    case 'out-of-time':
      return whyTimeRanOut(doubt.run);
    case 'late':
      return whyLate(doubt.run, history);
    case 'new-refusal':
      return `The client got ${describeRefusal(doubt.attempt)}. No fault caused that, so see that it sends the same data each time.`;
    case 'crashed': {
      const detail = printable(doubt.attempts[0]?.noryoDid?.detail ?? '');
      return `An attempt got 500 simulator_error. That is the simulator's fault, not the client's. ${detail}`.trimEnd();
    }
    case 'unfinished':
      return `${counted(doubt.attempts.length, 'attempt')} had not finished. Wait longer, or release what is held.`;
    case 'late-work': {
      const names = doubt.works
        .map(exampleOf)
        .map(({ transactionId, descriptor }) => transactionId ?? descriptor ?? '');
      return `The service did work that it had not done in happy-path: ${someRows(names)}. So the two bills cannot be compared. Raise --idle above its longest pause between jobs, and give it the same work each time.`;
    }
    case 'refresh-astray':
      return `What looks like a refresh went to a path that is not served, POST ${printable(doubt.stray.path)}, so no trial could test it. Give that path as "refresh" in a --wire file.`;
    case 'unfired':
      return explainUnfired(doubt.rules, history.attempts);
  }
}

/** What `happy-path` lacks to serve as a baseline. */
export function whyUnfitAsBaseline({ attempts, runs: [run] }: History): string {
  const refused = attempts.find(wasRefused);
  const lack = run?.exitCode ? `the command exited ${run.exitCode}` : 'no attempt got a 200';
  return `With no fault armed, ${lack}.${refused ? ` Noryo answered ${describeRefusal(refused)}.` : ''}`;
}

function whyNoAttempt({ strays, baseline, runs: [run] }: History): string {
  if (!run) return "No attempt arrived. Check the client's URL and credential.";
  const client = run.isService ? 'service' : 'command';
  const handshake = strays.find(({ reason }) => reason === 'handshake-failed');
  const unreadable = strays.find(({ reason }) => reason === 'unreadable-request');
  if (unreadable) return `The ${client} made no attempt, because ${unreadable.cause}.`;
  if (handshake) {
    return `The ${client} made no attempt, because ${handshake.cause}. check has set the usual variables for Node, Python, curl, Go and Java. If the client has roots of its own, add the file in NORYO_SIM_CA_FILE to them.`;
  }
  if (baseline) return `The ${client} made no attempt this time. ${KEEPS_STATE}`;
  if (strays.length > 0) {
    return `The ${client} made no attempt. ${strayNotes(strays).join(' ')} NORYO_BASE_URL is an origin: POST to ${CREATE_PATH} below it.`;
  }

  const what = run.exitCode
    ? `The command failed, with exit code ${run.exitCode}, and ${run.isService ? 'the service ' : ''}never called the simulator. Its output may say why.${run.isService ? ' If the service was not listening yet, give --ready.' : ''}`
    : run.isService
      ? `The service had not called the simulator after ${formatDuration(run.durationMs)}. If it is slow to start, raise --time-limit.`
      : `The command ${run.exitCode === 0 ? 'exited 0' : 'reached the time limit'} and never called the simulator.`;
  return `The client may be calling the real, billed API. ${what} Have it read its base URL from NORYO_BASE_URL, give its own variable as --env NAME={url}, or give --port if its URL is fixed.`;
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

function whyLate({ pending, durationMs }: ClientRun, { events }: History): string {
  const remedy = events.some(({ kind }) => kind === 'recover')
    ? 'It was still getting further. Raise --time-limit.'
    : 'Give --recover, to expire leases as time would, or raise --time-limit.';
  const sinceMs = events.findLast(({ kind }) => kind === 'kill')?.atMs ?? Number.POSITIVE_INFINITY;
  const failures = events.filter(({ atMs, exitCode }) => atMs > sinceMs && exitCode).length;
  const crashes = failures > 1 ? ` The client had exited with an error ${failures} times since the kill.` : '';
  return `The work is late: --pending still counted ${counted(pending ?? 0, 'job')} after ${formatDuration(durationMs)}, so it may yet be done.${crashes} ${remedy}`;
}

function describeRefusal(attempt: Attempt): string {
  return `${describeClientSaw(attempt)}: ${printable(attempt.noryoDid?.detail ?? '')}`;
}
