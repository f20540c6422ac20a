import { join } from 'node:path';
import type { Program } from '../../client/program.ts';
import type { Step } from '../../client/trace/step.ts';
import { StepReader } from '../../client/trace/step-reader.ts';
import type { Brake } from '../../client/trace/strace.ts';
import { Tracer } from '../../client/trace/tracer.ts';
import { isOfKind, type PlannedTarget, type Target } from '../search/crash-targets.ts';
import type { Stage } from '../stage.ts';
import type { Sweep, Trial } from './trial.ts';

/** `search/sweep.ts` plays it, as a traced trial for each step. */
export const killedAtEveryWrite: Sweep = {
  name: 'killed-at-every-write',
  about: 'The client is killed after each kind of its own writes in turn, and is started again.',
  needsResults: true,
  isSweep: true,
};

/** What `--scenario` takes to go straight to one step. */
export function sourceOfStep({ kind, occurrence }: Target): string {
  return `${killedAtEveryWrite.name}:${kind}:${occurrence}`;
}

/** Null if this is not such a name. */
export function sweepOfStep(typed: string): Sweep | null {
  const [, kind, occurrence] =
    /^killed[-_]at[-_]every[-_]write:([\da-f]{8}):([1-9]\d{0,8})$/.exec(typed.toLowerCase()) ?? [];
  if (!kind) return null;
  const only = { kind, occurrence: Number(occurrence) };
  return { ...killedAtEveryWrite, only, source: sourceOfStep(only) };
}

export interface Aim {
  target: PlannedTarget;
  brake: Brake;
  /** The steps of a run in which nothing fails. */
  listed: Step[];
}

/** What its last playing showed. */
export interface Traced extends Trial {
  reader?: StepReader;
  /** Whether the kill came right after the step, or only after a later one. Absent if the step never came. */
  landing?: 'there' | 'late';
}

/** A run under strace. With an aim, the client is killed after that step, and started again without strace. */
export function tracedTrial(name: string, strace: string, aim?: Aim): Traced {
  const trial: Traced = { name, about: killedAtEveryWrite.about, needsResults: aim !== undefined, play };
  async function play(stage: Stage): Promise<void> {
    const reader = new StepReader(Number(new URL(stage.server.url).port), stage.sandbox.stateDir);
    let seen = 0;
    let struck = undefined as { step: Step; landed: Promise<boolean> | null } | undefined;
    const read = (line: string, service?: string): void => {
      // What a service writes as we stop it is none of its work.
      const step = stage.current?.isStoppingServices ? null : reader.read(line, service);
      if (step && aim && isOfKind(step, aim.target.kind) && ++seen === aim.target.occurrence) {
        struck = { step, landed: stage.strike('SIGKILL', service) };
      }
    };
    const tracers = new Map<string | undefined, Tracer>();
    const wrapWorker = (program: Program, service?: string): Program =>
      tracers.get(service)?.traced(program, strace, aim?.brake) ?? program;
    try {
      for (const service of aim ? [aim.target.step.service] : stage.workerNames) {
        const pipe = join(stage.sandbox.folder, `trace-${tracers.size}`);
        tracers.set(service, await Tracer.open(pipe, (line) => read(line, service)));
      }
      await stage.run({ wrapWorker, isSupervised: aim !== undefined });
    } finally {
      for (const tracer of tracers.values()) tracer.close();
    }
    Object.assign(trial, { reader, landing: struck && 'late' });
    if (!aim || !struck || !(await struck.landed)) return;

    const { step } = struck;
    const later = reader.steps.slice(reader.steps.indexOf(step) + 1);
    // A thread that is held cannot tell another to go on, so what others wrote meanwhile does not follow from this step.
    const isThere = later.every(({ thread }) => aim.brake.at === 'exit' && thread !== step.thread);
    const last = isThere ? step : (later.at(-1) as Step);
    trial.landing = isThere ? 'there' : 'late';
    const before = nextAfter(last, reader.steps, aim.listed)?.label ?? null;
    stage.placeKill({ after: last.label, before, isTruncation: last.isTruncation ?? false });
  }
  return trial;
}

/** The step of the same service that followed the same one when nothing failed. */
function nextAfter(step: Step, made: Step[], listed: Step[]): Step | undefined {
  const alike = (steps: Step[]): Step[] => steps.filter(({ kind }) => kind === step.kind);
  const same = alike(listed)[alike(made).indexOf(step)];
  return same && listed.slice(listed.indexOf(same) + 1).find(({ service }) => service === same.service);
}
