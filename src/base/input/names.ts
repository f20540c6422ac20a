import { closest, distance } from 'fastest-levenshtein';
import { InputError } from './input-error.ts';
import { quoted } from './printable.ts';

/** Finds one of our own names however it was cased or joined: `Settled_500` is `settled-500`. */
export function findName<Name extends string>(typed: string, names: readonly Name[]): Name | undefined {
  if (names.includes(typed as Name)) return typed as Name;
  const wanted = fold(typed);
  return names.find((name) => fold(name) === wanted);
}

export function requireName<Name extends string>(kind: string, typed: string, names: readonly Name[]): Name {
  const name = findName(typed, names);
  if (name === undefined) throw new InputError(unknownName(kind, typed, names));
  return name;
}

/** Says that a name is unknown, and offers the nearest one or, if none is near, all of them. */
export function unknownName(kind: string, typed: string, names: readonly string[]): string {
  const problem = `unknown ${kind} ${quoted(typed)}.`;
  if (names.length === 0) return `${problem} None is expected here.`;
  const nearest = nearestName(typed, names);
  return nearest ? `${problem} Did you mean "${nearest}"?` : `${problem} Use one of: ${names.join(', ')}.`;
}

/** The name that this may be a misspelling of. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  const wanted = fold(typed.slice(0, 100));
  const folded = names.map(fold);
  const nearest = closest(wanted, folded);
  return distance(wanted, nearest) <= Math.max(2, nearest.length / 3) ? names[folded.indexOf(nearest)] : undefined;
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, '');
}

/** The values of a repeatable flag, each of which may also be a list such as `a,b`. */
export function commaSeparated(values: string[] = []): string[] {
  return values.flatMap((written) => written.split(',')).filter((name) => name.trim() !== '');
}
