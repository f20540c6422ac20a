import { counted } from '../../base/common/phrases.ts';
import type { TrialResult } from '../run-trial.ts';
import type { Listing, Trial } from '../trials/trial.ts';
import type { StepReader } from '../worker/trace/step-reader.ts';
import { findStrace } from '../worker/trace/strace.ts';
import type { WriteWatch } from './watch-writes.ts';
import { runWatched } from './watch-writes.ts';

/** The listing, with the result of the run that made it. `trouble` says why it cannot be trusted. */
export interface Listed {
  listing: Listing;
  result: TrialResult | null;
  trouble: string | null;
}

export const NOT_LISTED: Listed = {
  listing: {
    steps: [],
    trace: { calls: 0, lines: 0, longestLine: 0 },
    strace: null,
    whyUntraced: null,
    hasConnected: false,
    unrelayed: [],
  },
  result: null,
  trouble: null,
};

/** Runs the client with nothing failing, under strace if there is one, and behind our relays. */
export async function listWrites(run: (trial: Trial) => Promise<TrialResult>): Promise<Listed> {
  const { path: strace = null, problem: whyUntraced = null } = await findStrace();
  let watch = undefined as WriteWatch | undefined;
  const result = await run({
    name: 'listing the writes',
    about: "Nothing fails, and the client's own writes are listed.",
    async play(stage) {
      watch = await runWatched(stage, { trace: strace ? { strace, services: stage.workerNames } : undefined });
    },
  });
  const { reader, relays, unrelayed } = watch as WriteWatch;
  const hasConnected = relays.some(({ connectedMs }) => connectedMs !== null);
  const listing = { steps: reader.steps, trace: reader, strace, whyUntraced, hasConnected, unrelayed };
  return { listing, result, trouble: whyUnusable(result, reader, listing) };
}

/** None of it is the client's fault. */
function whyUnusable(
  { verdict, doubts, findings }: TrialResult,
  { unreadableLines, calls }: StepReader,
  { strace, hasConnected }: Listing,
): string | null {
  if (unreadableLines > 0) {
    return `noryo-sim could not read ${counted(unreadableLines, 'line')} of strace's output, and so may not know every write. Try another version of strace: 6.1 and 7.2 are known to work.`;
  }
  if (verdict !== 'pass') {
    const traced = strace ? ['under strace, which slows it and keeps sudo from working'] : [];
    const relayed = hasConnected ? ['behind a relay to its store, which has another port'] : [];
    return `The client passes happy-path, but not ${[...traced, ...relayed].join(', and ') || 'a second time'}. Give it longer timeouts, or lower --jobs. ${doubts[0] ?? findings[0]?.message}`;
  }
  if (calls > 0 || !strace) return null;
  return "The trace does not show the client's calls to Noryo, so it cannot be trusted to show its writes. Start the process that does the work as the command or the --service, with no container or proxy in between.";
}
