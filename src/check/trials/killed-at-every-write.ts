import type { Stage } from '../stage.ts';
import { brakeTimes, isLastTry } from '../sweep/brake.ts';
import { runWatched } from '../sweep/watch-writes.ts';
import type { Target } from '../sweep/write-targets.ts';
import { aimAt, stepsAt, targetsIn } from '../sweep/write-targets.ts';
import type { Step } from '../worker/trace/step.ts';
import type { Brake } from '../worker/trace/strace.ts';
import { CHANGES, OPENS } from '../worker/trace/strace.ts';
import type { AimedTrial, Listing, Sweep } from './trial.ts';

/** The brake begins this many calls of `write` before the step, and that many more with each try. */
const LEAD_WRITES = 100;

export const killedAtEveryWrite: Sweep = {
  name: 'killed-at-every-write',
  about: 'The client is killed after each kind of its own writes in turn, and is started again.',
  needsResults: true,
  needsListing: true,
  plan({ listing }) {
    const targets = targetsIn(listing.steps, this.only, { isThorough: true });
    return {
      steps: stepsAt(targets, listing.steps, (target, tries) => killedAfter(target, listing, tries)),
      doubts: listing.whyUntraced ? [`The client's writes to files cannot be seen: ${listing.whyUntraced}`] : [],
      skipReason: 'the client writes nothing of its own',
    };
  },
};

/** A relay holds the client exactly at a write to its store. For any other write, strace slows the first process down. */
function killedAfter(target: Target, listing: Listing, tries: number): AimedTrial {
  const { service, toStore } = target.step;
  const { brake, costMs } =
    toStore === 'relayed' ? { brake: undefined, costMs: 0 } : brakeFor(target.step, listing, tries);
  const trial: AimedTrial = {
    name: `write ${listing.steps.indexOf(target.step) + 1}`,
    about: killedAtEveryWrite.about,
    needsResults: true,
    play,
  };

  async function play(stage: Stage): Promise<void> {
    const isTarget = aimAt(target, isLastTry(tries));
    let struck = undefined as { step: Step; landed: Promise<boolean> | null } | undefined;
    const { reader } = await runWatched(stage, {
      trace: brake && listing.strace ? { strace: listing.strace, services: [service], brake } : undefined,
      planFor: () => ({ isSupervised: true, extraTimeMs: costMs }),
      onStep(step) {
        if (!isTarget(step)) return 'pass';
        const kill = (): void => {
          struck = { step, landed: stage.strike('SIGKILL', service) };
        };
        if (!brake) return kill;
        kill();
        return 'pass';
      },
    });
    trial.missed = struck ? 'late' : 'never';
    if (!struck || !(await struck.landed)) return;
    const { step } = struck;
    const later = brake
      ? reader.steps.slice(reader.steps.indexOf(step) + 1).filter(({ thread }) => thread !== undefined)
      : [];
    // The kill was on time if only other threads wrote after the step: the held thread cannot have caused their writes.
    const isThere = later.every(({ thread }) => brake?.at === 'exit' && thread !== step.thread);
    const last = isThere ? step : (later.at(-1) as Step);
    if (isThere) trial.missed = undefined;
    const before = nextAfter(last, reader.steps, listing.steps)?.label ?? null;
    // A file that is emptied and never written to is only a mark.
    const isTruncation = listing.steps.some(({ file }) => file && file === last.emptied);
    stage.placeKill({ after: last.label, before, isTruncation });
  }
  return trial;
}

/** The client is held as it returns from the step's own system call. A start opens thousands of files, so an open is held at the next write. */
function brakeFor(
  { syscall = '', writesBefore = 0 }: Step,
  { counts }: Listing,
  tries: number,
): { brake: Brake; costMs: number } {
  const [syscalls, at] = OPENS.includes(syscall) ? ([CHANGES, 'enter'] as const) : [[syscall], 'exit' as const];
  const held = syscalls.reduce((sum, name) => sum + (counts.get(name) ?? 0), 0);
  const { ms, costMs } = brakeTimes(held, tries);
  const fromWrite = Math.max(1, writesBefore - LEAD_WRITES * (tries + 1));
  return { brake: { syscalls, at, ms, fromWrite }, costMs };
}

/** The write that this service made next after `step` when nothing failed. */
function nextAfter(step: Step, made: Step[], listed: Step[]): Step | undefined {
  const alike = (steps: Step[]): Step[] => steps.filter(({ kind }) => kind === step.kind);
  const same = alike(listed)[alike(made).indexOf(step)];
  return same && listed.slice(listed.indexOf(same) + 1).find(({ service }) => service === same.service);
}
