import * as z from 'zod';
import { type FieldPath, InputError } from './input-error.ts';
import { findName, unknownName } from './names.ts';
import { printable, quoted } from './printable.ts';

/** Finding the nearest name is slow, and a mapping may have any number of unknown ones. */
const MAX_UNKNOWN_NAMES = 5;

export interface FieldMistake {
  path: FieldPath;
  /** It starts with the path. */
  message: string;
}

/** Checks a value and completes it, or throws an InputError that names the field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { message, path } = mistakesIn(result.error)[0] as FieldMistake;
  throw new InputError(message, { path });
}

/** Misspelt names come first. Errors that a misspelling may have caused, such as a missing field, are left out. */
export function mistakesIn({ issues }: z.ZodError): FieldMistake[] {
  const mistake = (path: PropertyKey[], message: string, name?: string): FieldMistake => ({
    path: (name === undefined ? path : [...path, name]) as FieldPath,
    message: path.length > 0 ? `${formatPath(path as FieldPath)}: ${message}` : message,
  });
  const misspelt = issues.filter((issue) => issue.code === 'unrecognized_keys');
  const misspeltAt = new Set(misspelt.map(({ path }) => path.join()));
  const mayFollow = ({ path, message }: z.core.$ZodIssue): boolean =>
    misspeltAt.has(path.join()) || (message.startsWith('missing;') && misspeltAt.has(path.slice(0, -1).join()));
  return [
    ...misspelt.flatMap(({ path, message, keys }) =>
      message.split('\n').map((line, index) => mistake(path, line, keys[index])),
    ),
    ...issues
      .filter((issue) => !mayFollow(issue))
      .map((issue) => mistake(issue.path, issue.message, issue.code === 'custom' ? issue.params?.name : undefined)),
  ];
}

export function formatPath(path: FieldPath): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${printable(part)}`));
  return parts.join('').replace(/^\./, '');
}

/** The message for a value of the wrong kind. */
export function expected(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) => (input === undefined ? `missing; give ${what}.` : `expected ${what}, got ${quoted(input)}.`),
  };
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A mapping whose names may be spelt in any case, and in which an unknown name is an error. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  const names = Object.keys(shape);
  const unknown = (typed: string): string => unknownName('field', typed, names);
  const respell = (value: unknown, context: z.RefinementCtx): unknown => {
    if (!isMapping(value)) return value;
    const respelt: Record<string, unknown> = {};
    for (const [typed, member] of Object.entries(value)) {
      const name = findName(typed, names) ?? typed;
      // zod passes over __proto__ in silence.
      if (Object.hasOwn(respelt, name) || name === '__proto__') {
        const message = name === '__proto__' ? unknown(name) : `"${name}" is given twice. Keep one.`;
        context.addIssue({ code: 'custom', message, params: { name: typed } });
        break;
      }
      if (member !== undefined || !names.includes(name)) respelt[name] = member;
    }
    return respelt;
  };
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.slice(0, MAX_UNKNOWN_NAMES).map(unknown).join('\n')
      : expected(`a mapping with fields such as "${names[0]}"`).error(issue);
  return z.preprocess(respell, z.strictObject(shape, { error }));
}

/** The schemas that take null, which their JSON Schema would not show. */
export const MAY_BE_EMPTY = new WeakSet<object>();

/** In YAML, a name with nothing after it has the value null. This reads it as `empty`. */
export function mayBeEmpty<Schema extends z.ZodType>(schema: Schema, empty: unknown = {}) {
  const lenient = z.preprocess((value) => value ?? empty, schema);
  MAY_BE_EMPTY.add(lenient);
  return lenient;
}

export function listOf<Item extends z.ZodType>(item: Item, what: string, maxLength: number) {
  return z
    .array(item, expected(`a list of ${what}, each on a line that starts with -`))
    .max(maxLength, `is too long. The limit is ${maxLength} ${what}.`);
}

export function oneOf<const Name extends string>(kind: string, names: readonly Name[]) {
  const error = ({ input }: { input?: unknown }): string =>
    typeof input === 'string'
      ? unknownName(kind, input, names)
      : expected(`one of ${names.join(', ')}`).error({ input });
  return z.preprocess(
    (value) => (typeof value === 'string' && findName(value, names)) || value,
    z.enum(names, { error }),
  );
}

export function text() {
  return z.string({
    error: ({ input }) =>
      typeof input === 'number' || typeof input === 'boolean'
        ? `expected text, got ${input}. Quote it: "${input}".`
        : expected('text').error({ input }),
  });
}

/** Runs one of our parsers inside a schema. */
export function asIssue<Result>(context: z.RefinementCtx, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    context.addIssue({ code: 'custom', message: error.message });
    return z.NEVER;
  }
}

/** Text that `parse` accepts. It is kept as written, so that it is shown as written. */
export function parsable(parse: (written: string) => unknown, what: string) {
  const check = (written: string, context: z.RefinementCtx): void => void asIssue(context, () => parse(written));
  const asText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);
  return z.preprocess(asText, z.string(expected(what)).trim().superRefine(check));
}

/** Flags and query strings give numbers as text. */
export function numberFromText(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(value)
    ? Number(value)
    : value;
}

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER) {
  const message = expected(`a whole number from ${min}${max === Number.MAX_SAFE_INTEGER ? ' up' : ` to ${max}`}`);
  return z.preprocess(numberFromText, z.int(message).min(min, message).max(max, message));
}

const TRUTH_WORDS = new Map([
  ['true', true],
  ['yes', true],
  ['1', true],
  ['false', false],
  ['no', false],
  ['0', false],
]);

export function trueOrFalse() {
  const fromText = (value: unknown): unknown =>
    typeof value === 'string' ? (TRUTH_WORDS.get(value.trim().toLowerCase()) ?? value) : value;
  return z.preprocess(fromText, z.boolean(expected('true or false')));
}
