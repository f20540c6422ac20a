// For what a client has stored as the wire gave it.
import type { Field } from './fields.ts';
import { placementsIn } from './template.ts';
import type { Wire } from './wire.ts';

/** Returns the function that takes the template's own text off a field, as the `v` off `v{revision}`. */
export function unwrapper({ shape }: Wire, field: Field): (stored: string) => string {
  const wrappings = placementsIn(shape.result).flatMap(({ field: placed, parts }) => {
    const at = parts.findIndex((part) => typeof part !== 'string');
    const isAlone = placed === field && parts.every((part, place) => place === at || typeof part === 'string');
    return isAlone ? { before: parts.slice(0, at).join(''), after: parts.slice(at + 1).join('') } : [];
  });
  return (stored) => {
    const fitting = wrappings.filter(({ before, after }) => stored.startsWith(before) && stored.endsWith(after));
    const values = fitting.map(({ before, after }) => stored.slice(before.length, stored.length - after.length));
    return values.filter(Boolean).sort((one, other) => one.length - other.length)[0] ?? stored;
  };
}

/** Where the merchant's name may be in a stored object, which may be any that holds it, up to the whole answer. */
export function namePaths({ shape }: Wire): string[][] {
  return placementsIn(shape.result).flatMap(({ field, path, parts }) => {
    const isAlone = parts.filter((part) => typeof part !== 'string').length === 1;
    const whole = field === 'merchant' ? [...path, 'name'] : field === 'merchant.name' && isAlone ? path : [];
    return whole.map((_, place) => whole.slice(place));
  });
}
