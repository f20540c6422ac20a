import { basename } from 'node:path';
import type { Stage } from '../stage.ts';
import { runWatched } from '../sweep/watch-writes.ts';
import type { Target } from '../sweep/write-targets.ts';
import { aimAt, stepsAt, targetsIn } from '../sweep/write-targets.ts';
import { ANSWERING } from '../worker/trace/statements.ts';
import type { Step } from '../worker/trace/step.ts';
import type { AimedTrial, Listing, Sweep } from './trial.ts';

/** The most that holding the client takes for each line of its trace, on a busy machine. */
const HOLD_COST_MS = 2;
const NOT_HELD =
  'strace did not hold the client at its write, so the kill came late. Try another version of strace: 6.1 and 7.2 are known to work.';

export const killedAtEveryWrite: Sweep = {
  name: 'killed-at-every-write',
  about: 'The client is killed after each kind of its own writes in turn, and is started again.',
  needsResults: true,
  needsListing: true,
  plan({ listing }) {
    const targets = targetsIn(listing.steps, this.only, { isThorough: true });
    return {
      steps: stepsAt(targets, listing.steps, (target, isLastTry) => killedAfter(target, listing, isLastTry)),
      doubts: listing.whyUntraced ? [`The client's writes to files cannot be seen: ${listing.whyUntraced}`] : [],
      skipReason: 'the client writes nothing of its own',
    };
  },
};

/** The client is held at the write until it has been killed: by a relay if it writes to its store, and otherwise by strace. */
function killedAfter(target: Target, { steps, strace, trace }: Listing, isLastTry: boolean): AimedTrial {
  const { service, toStore } = target.step;
  const isTraced = toStore !== 'relayed' && strace !== null;
  const trial: AimedTrial = {
    name: `write ${steps.indexOf(target.step) + 1}`,
    about: killedAtEveryWrite.about,
    needsResults: true,
    play,
  };

  async function play(stage: Stage): Promise<void> {
    const isTarget = aimAt(target, isLastTry);
    let struck = undefined as { step: Step; landed: Promise<boolean> | null } | undefined;
    const { reader } = await runWatched(stage, {
      trace: isTraced ? { strace, services: [service], holdsLinesUpTo: 2 * trace.longestLine } : undefined,
      planFor: () => ({ isSupervised: true, extraTimeMs: isTraced ? HOLD_COST_MS * trace.lines : 0 }),
      onStep(step) {
        if (!isTarget(step)) return 'pass';
        const kill = (): void => {
          struck = { step, landed: stage.strike('SIGKILL', service) };
        };
        if (!isTraced) return kill;
        kill();
        return 'pass';
      },
    });
    // A service may make the write only once its work is over, when it is no longer struck.
    trial.hasMissed = !(await struck?.landed);
    if (!struck || trial.hasMissed) return;
    const { step } = struck;
    const last = (isTraced && reader.steps.findLast(({ thread }) => thread === step.thread)) || step;
    if (last !== step) stage.unstaged.push(NOT_HELD);
    const before = nextAfter(last, reader.steps, steps)?.label ?? null;
    // A file that is emptied and never written to is only a mark.
    const isTruncation = steps.some(({ file }) => file && last.emptied && basename(file) === basename(last.emptied));
    stage.chronicle.placeKill({ after: last.label, before, isTruncation, isAnswer: last.label.startsWith(ANSWERING) });
  }
  return trial;
}

/** The write that this service made next after `step` when nothing failed. */
function nextAfter(step: Step, made: Step[], listed: Step[]): Step | undefined {
  const alike = (steps: Step[]): Step[] => steps.filter(({ kind }) => kind === step.kind);
  const same = alike(listed)[alike(made).indexOf(step)];
  return same && listed.slice(listed.indexOf(same) + 1).find(({ service }) => service === same.service);
}
