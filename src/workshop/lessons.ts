import { InputError } from '../base/input/input-error.ts';
import { findName, unknownName } from '../base/input/names.ts';
import { quoted } from '../base/input/printable.ts';
import { bundledScenarios, type LoadedScenario } from '../simulator/scenario/load-scenario.ts';

export type Lesson = LoadedScenario & Required<Pick<LoadedScenario, 'lesson'>>;

/** The bundled scenarios that have a place in the workshop, in order. */
export function lessons(): Lesson[] {
  const found = bundledScenarios().filter((scenario): scenario is Lesson => scenario.lesson !== undefined);
  return found.sort((one, other) => one.lesson.number - other.lesson.number);
}

/** By its number, or by its scenario's name. */
export function findLesson(typed: string, all: Lesson[]): Lesson {
  const found = all.find(({ name, lesson }) => lesson.number === Number(typed) || findName(typed, [name]));
  if (found) return found;
  if (/^\d+$/.test(typed))
    throw new InputError(`there is no lesson ${quoted(typed)}. Pick one from 1 to ${all.length}.`);
  const names = [...all.map(({ lesson }) => String(lesson.number)), 'init', ...all.map(({ name }) => name)];
  throw new InputError(unknownName('lesson', typed, names));
}
