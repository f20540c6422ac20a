import { groupBy } from '../../base/common/lists.ts';
import type { AimedTrial, SweepStep } from '../trials/trial.ts';
import type { Step } from '../worker/trace/step.ts';
import { withoutValues } from '../worker/trace/step.ts';

/** With more kinds than this in one family, their names are taken for values. */
const MAX_KINDS_IN_FAMILY = 6;
const WORKING_EARLY_KINDS = 3;
const MOST_FOR_A_KIND = 16;
/** Where the bytes say nothing, any write may be the one that matters. */
const MOST_FOR_OPAQUE = 48;
/** Steps further than this from a call to Noryo, or from the start, are taken to be a loop over rows. */
const FARTHEST_PLACE = 8;
/** The same for a write that has a name, and so seldom does many jobs. */
const FARTHEST_STATEMENT = { start: 1, middle: 4, end: 2 };

/** A step, in terms that find it again in another run. */
export interface Target {
  /** The id of a kind, or of a family. */
  kind: string;
  /** From 1. */
  occurrence: number;
  step: Step;
}

/** A sweep's step for each target. */
export function stepsAt(
  targets: Target[],
  listed: Step[],
  trial: (target: Target, isLastTry: boolean) => AimedTrial,
): SweepStep[] {
  return targets.map((target) => {
    const alike = listed.filter((step) => isOfKind(step, target.kind));
    const { label, numbered, service } = alike[0] ?? target.step;
    const namesakes = listed.filter((step) => step.label === label && step.service === service);
    const isVaried = alike.some((step) => step.label !== label);
    const what = numbered ? label.replace(/ \d+ to /, 's to ') : isVaried ? withoutValues(label) : label;
    return {
      id: `${target.kind}:${target.occurrence}`,
      kind: { name: service ? `${what} in ${service}` : what, count: Math.max(alike.length, namesakes.length) },
      trial: (isLastTry) => trial(target, isLastTry),
    };
  });
}

/** Returns the function that says whether a step is the target. A last try takes any of its family, in case its name varies. */
export function aimAt({ kind, occurrence, step }: Target, isLastTry: boolean): (step: Step) => boolean {
  let seen = 0;
  return (next) =>
    isOfKind(next, isLastTry && occurrence === 1 ? (step.family ?? kind) : kind) && ++seen === occurrence;
}

export function isOfKind(step: Step, kind: string): boolean {
  return step.kind === kind || step.family === kind;
}

/** The steps of each kind. */
export function kindsOf(steps: Step[]): Map<string, Step[]> {
  const families = groupBy(steps, ({ family }) => family as string);
  const isWide = new Map(
    [...families].map(([id, all]) => [id, new Set(all.map(({ kind }) => kind)).size > MAX_KINDS_IN_FAMILY]),
  );
  return groupBy(steps, ({ kind, family = kind }) => (isWide.get(family) ? family : kind));
}

/** The steps to strike at, in their order. Their number has a limit, however many rows there are. With `only`, it is the step of that id. */
export function targetsIn(steps: Step[], only: string | undefined, { isThorough }: { isThorough: boolean }): Target[] {
  if (only) {
    const [kind = '', occurrence] = only.split(':');
    const alike = steps.filter((step) => isOfKind(step, kind));
    const step = alike[Number(occurrence) - 1] ?? alike.at(-1);
    return step ? [{ kind, occurrence: Number(occurrence), step }] : [];
  }
  const places = placesOf(steps);
  const chosen = new Map<Step, Target>();
  const kinds = kindsOf(steps);
  if (!isThorough) for (const kind of setUpKinds(kinds)) kinds.delete(kind);
  for (const [kind, alike] of kinds) {
    for (const index of chosenAmong(alike, places, isThorough)) {
      const step = alike[index] as Step;
      chosen.set(step, { kind, occurrence: index + 1, step });
    }
  }
  return steps.flatMap((step) => chosen.get(step) ?? []);
}

/** Of the kinds that come only before the first call, the last few may take or queue the work. The others set the client up. */
function setUpKinds(kinds: Map<string, Step[]>): string[] {
  const early = [...kinds].filter(([, alike]) => alike.every(({ afterCalls }) => afterCalls === 0));
  const byService = groupBy(early, ([, [step]]) => step?.service ?? '');
  return [...byService.values()].flatMap((own) => own.slice(0, -WORKING_EARLY_KINDS).map(([kind]) => kind));
}

/**
 * One kind may do several jobs, as SQLite's commits do, or an UPDATE that sets one state and then another. So the first
 * at each place in the client's round is taken, and the last, which may be a final flush. A heartbeat has few places.
 */
function chosenAmong(alike: Step[], places: Map<Step, string>, isThorough: boolean): number[] {
  const last = alike.length - 1;
  if (alike[0]?.numbered === 'opaque')
    return [...new Set([0, last, last >> 1, ...alike.keys()])].slice(0, MOST_FOR_OPAQUE);
  const placeAt = (index: number): string => places.get(alike[index] as Step) ?? '';
  const firsts = [...groupBy(alike.keys(), placeAt).values()].map(([first]) => first);
  const isEarly = (index: number): boolean => placeAt(index).startsWith('start');
  const inRound = firsts.filter((index) => (isThorough ? !isEarly(index) : /^middle [12]$/.test(placeAt(index))));
  const chosen = isThorough
    ? [0, last, (firsts.at(-1) || last) >> 1, ...inRound, ...firsts]
    : [0, isEarly(last) ? 0 : last, ...inRound];
  return [...new Set(chosen)].slice(0, MOST_FOR_A_KIND);
}

/** Each step's part of the run, and its index among the writes of its kind since the last call to Noryo. */
function placesOf(steps: Step[]): Map<Step, string> {
  // A relay counts attempts, and a trace the writes that make them up.
  const lastCalls = new Map(steps.map(({ toStore, afterCalls }) => [toStore === 'relayed', afterCalls]));
  const counts = new Map<string, number>();
  return new Map(
    steps.map((step) => {
      const { kind, afterCalls, toStore, numbered } = step;
      const count = (counts.get(`${kind} ${afterCalls}`) ?? 0) + 1;
      counts.set(`${kind} ${afterCalls}`, count);
      const part = afterCalls === 0 ? 'start' : afterCalls === lastCalls.get(toStore === 'relayed') ? 'end' : 'middle';
      const farthest = numbered ? FARTHEST_PLACE : FARTHEST_STATEMENT[part];
      return [step, `${part} ${Math.min(count, farthest)}`];
    }),
  );
}
