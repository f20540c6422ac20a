import type { Step } from '../../client/trace/step.ts';
import { groupBy } from '../../common/lists.ts';

/** With more kinds than this in one family, their names are taken for values. */
const MAX_KINDS_IN_FAMILY = 6;
const MOST_FOR_A_KIND = 12;
/** Where the bytes say nothing, any write may be the one that matters. */
const MOST_FOR_OPAQUE = 48;
/** Steps further than this from a call to Noryo, or from the start, are taken to be a loop over rows. */
const FARTHEST_PLACE = 8;

/** A step, in terms that find it again in another run. */
export interface Target {
  /** The id of a kind, or of a family. */
  kind: string;
  /** From 1. */
  occurrence: number;
}

export interface PlannedTarget extends Target {
  step: Step;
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

/** The steps to kill at, in their order. More rows make no more of them. */
export function targetsIn(steps: Step[]): PlannedTarget[] {
  const places = placesOf(steps);
  const chosen = new Map<Step, PlannedTarget>();
  for (const [kind, alike] of kindsOf(steps)) {
    for (const index of chosenAmong(alike, places)) {
      const step = alike[index] as Step;
      chosen.set(step, { kind, occurrence: index + 1, step });
    }
  }
  return steps.flatMap((step) => chosen.get(step) ?? []);
}

/**
 * The first, the last and a middle one. One kind may do several jobs, as SQLite's commits do, or an UPDATE that sets
 * one state and then another. So the first at each place in the client's round is taken too.
 */
function chosenAmong(alike: Step[], places: Map<Step, string>): number[] {
  const last = alike.length - 1;
  const firstAtEachPlace = [
    ...groupBy(alike.keys(), (index) => places.get(alike[index] as Step) as string).values(),
  ].map(([first]) => first);
  const isStartUp = (index: number): number => Number(alike[index]?.afterCalls === 0);
  const isOpaque = alike[0]?.numbered === 'opaque';
  const count = isOpaque ? MOST_FOR_OPAQUE : Math.min(MOST_FOR_A_KIND, Math.max(3, firstAtEachPlace.length + 1));
  const byPriority = [
    0,
    last,
    last >> 1,
    ...firstAtEachPlace.sort((one, other) => isStartUp(one) - isStartUp(other)),
    ...alike.keys(),
  ];
  return [...new Set(byPriority)].slice(0, count);
}

/** Where each step stands: the how-manieth of its kind since the last call to Noryo, and in which part of the run. */
function placesOf(steps: Step[]): Map<Step, string> {
  const lastCalls = steps.at(-1)?.afterCalls;
  const counts = new Map<string, number>();
  return new Map(
    steps.map((step) => {
      const { kind, afterCalls } = step;
      const count = (counts.get(`${kind} ${afterCalls}`) ?? 0) + 1;
      counts.set(`${kind} ${afterCalls}`, count);
      const part = afterCalls === 0 ? 'start' : afterCalls === lastCalls ? 'end' : 'middle';
      // Before the first call or after the last, a statement that repeats is a loop over rows.
      const isLoop = part !== 'middle' && !step.numbered;
      return [step, `${part} ${isLoop ? 1 : Math.min(count, FARTHEST_PLACE)}`];
    }),
  );
}
