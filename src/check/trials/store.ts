import { SECOND_MS } from '../../base/time/duration.ts';
import { after, elapsedMs, sleep } from '../../base/time/real-time.ts';
import type { StoreFailure } from '../../simulator/journal/timeline.ts';
import { TICK_MS } from '../run/durations.ts';
import type { Stage } from '../stage.ts';
import { runWatched } from '../sweep/watch-writes.ts';
import type { Target } from '../sweep/write-targets.ts';
import { aimAt, stepsAt, targetsIn } from '../sweep/write-targets.ts';
import type { Relay } from '../worker/relay/relay.ts';
import type { Step } from '../worker/trace/step.ts';
import { atMiddleCall } from './mid-run.ts';
import type { AimedTrial, Listing, Sweep, SweepPlan, SweepStep, Trial } from './trial.ts';

// Trials that fail the servers which the client writes to, through our relays.

const DOWN_MS = 3 * SECOND_MS;
/** A worker that has made no new connection for this long is taken to be waiting for work. */
const SETTLED_MS = 750;
const NO_STORE = 'the client uses no server whose URL is given with --env';
const NO_WRITE = 'the client only reads from its stores';
const MAYBE_PAST_THE_RELAY =
  'The client connects to its store, but no write came through our relay. To see whether it writes past it,';
const PAST_THE_RELAY =
  'The client writes to a database or a broker past our relay, so those writes cannot be failed. Have it read the address from a variable, and give that as a URL, as in --env DATABASE_URL=postgres://localhost/app. For MongoDB, leave directConnection to the URL.';

function planOf({ steps: writes, hasConnected, whyUntraced, unrelayed }: Listing, steps: SweepStep[]): SweepPlan {
  const goes = (way: Step['toStore']): boolean => writes.some(({ toStore }) => toStore === way);
  // A driver may ask the relay for the server's own address, and write there.
  const isUnseen = hasConnected && whyUntraced !== null && !goes('relayed');
  const bypass = goes('direct') ? [PAST_THE_RELAY] : isUnseen ? [`${MAYBE_PAST_THE_RELAY} ${whyUntraced}`] : [];
  return { steps, doubts: unrelayed.length > 0 ? unrelayed : bypass, skipReason: hasConnected ? NO_WRITE : NO_STORE };
}

function writeSweep(failure: 'refused' | 'unconfirmed', about: string): Sweep {
  const name = `write-${failure}`;
  function failing(target: Target, isLastTry: boolean): AimedTrial {
    const trial: AimedTrial = { name, about, needsResults: true, play };
    function play(stage: Stage): Promise<unknown> {
      const isTarget = aimAt(target, isLastTry);
      trial.hasMissed = true;
      return runWatched(stage, {
        planFor: () => ({ isSupervised: true }),
        onStep(step) {
          if (!isTarget(step)) return 'pass';
          trial.hasMissed = false;
          const what =
            failure === 'refused'
              ? `before ${step.label} reached the store`
              : `after ${step.label} was applied, before its answer`;
          const mended = stage.failStore(failure, `the connection was cut ${what}`);
          if (failure === 'unconfirmed') return mended;
          mended();
          return 'refuse';
        },
      });
    }
    return trial;
  }
  return {
    ...{ name, about, needsResults: true, needsListing: true },
    plan({ listing }) {
      const relayed = listing.steps.filter(({ toStore }) => toStore === 'relayed');
      return planOf(listing, stepsAt(targetsIn(relayed, this.only, { isThorough: false }), relayed, failing));
    },
  };
}

export const writeRefused = writeSweep(
  'refused',
  'A connection to its store is cut just before a write, for each kind in turn. Connecting again works at once.',
);
export const writeUnconfirmed = writeSweep(
  'unconfirmed',
  'A write to its store is applied and the connection is cut before the answer, for each kind in turn.',
);

export const storeDown: Sweep = {
  name: 'store-down',
  about:
    'The client is cut off from its stores for some seconds: during a call and, if it is a service, while its work is submitted.',
  needsResults: true,
  needsListing: true,
  plan({ listing, isSubmitted }) {
    const step = (id: string, play: Trial['play']): SweepStep => ({
      id,
      trial: () => ({ name: this.name, about: this.about, needsResults: true, play }),
    });
    const steps = [
      step('during-a-call', downDuringACall),
      ...(isSubmitted ? [step('when-submitted', downWhenSubmitted)] : []),
    ];
    return planOf(listing, listing.hasConnected ? steps : []);
  },
};

/** Returns the function that brings them back early. */
function cutOff(stage: Stage, relays: Relay[], failure: StoreFailure, forMs: number): () => void {
  const setDown = (isDown: boolean): void => {
    for (const relay of relays) relay.setDown(isDown);
  };
  const mended = stage.failStore(
    failure,
    `the client was cut off from its store${failure === 'down' ? '' : ' while its work was submitted'}`,
  );
  let isDown = true;
  const bringBack = (): void => {
    if (!isDown) return;
    isDown = false;
    cancel();
    setDown(false);
    mended('the store could be reached again');
  };
  const cancel = after(forMs, bringBack);
  setDown(true);
  return bringBack;
}

async function downDuringACall(stage: Stage): Promise<void> {
  let bringBack: (() => void) | undefined;
  await runWatched(stage, {
    planFor({ relays }) {
      atMiddleCall(stage, () => {
        bringBack = cutOff(stage, relays, 'down', DOWN_MS);
      });
      return { isSupervised: true };
    },
  }).finally(() => bringBack?.());
}

async function downWhenSubmitted(stage: Stage): Promise<void> {
  const startUpMs = 2 * (stage.baseline?.startUpMs ?? 0);
  let bringBack: (() => void) | undefined;
  stage.onEvent = ({ kind, process }) => {
    if (kind === 'exit' && process === 'command') void sleep(SETTLED_MS).then(bringBack);
  };
  await runWatched(stage, {
    planFor: ({ relays }) => ({
      isSupervised: true,
      async beforeCommand() {
        const startMs = elapsedMs();
        const hasSettled = (): boolean => {
          const latestMs = Math.max(...relays.map(({ connectedMs }) => connectedMs ?? 0));
          return latestMs > 0 && elapsedMs() > latestMs + SETTLED_MS;
        };
        while (!hasSettled() && elapsedMs() < startMs + startUpMs + DOWN_MS) await sleep(TICK_MS);
        // The command may itself wait for the store, as when it asks a web service.
        bringBack = cutOff(stage, relays, 'down-when-submitted', startUpMs + DOWN_MS);
      },
    }),
  }).finally(() => bringBack?.());
}
