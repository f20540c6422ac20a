import * as z from 'zod';
import { type FieldPath, InputError } from './input-error.ts';
import { findName, unknownName } from './names.ts';
import { printable, quoted } from './printable.ts';

/** Checks a value and completes it, or throws an InputError that names the field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // A misspelt name often causes other issues, such as a missing field, so it is the one to report.
  const { issues } = result.error;
  const issue = issues.find((candidate) => candidate.code === 'custom' && candidate.params?.name) ?? issues[0];
  const path = (issue?.path ?? []) as FieldPath;
  const name = issue?.code === 'custom' ? issue.params?.name : undefined;
  const where = path.length > 0 ? `${formatPath(path)}: ` : '';
  throw new InputError(`${where}${issue?.message}`, { path: name ? [...path, name] : path });
}

function formatPath(path: FieldPath): string {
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
  const respell = (value: unknown, context: z.RefinementCtx): unknown => {
    if (!isMapping(value)) return value;
    const respelt: Record<string, unknown> = {};
    for (const [typed, member] of Object.entries(value)) {
      const name = findName(typed, names);
      if (name === undefined || name in respelt) {
        const message = name ? `"${name}" is given twice. Keep one.` : unknownName('field', typed, names);
        context.addIssue({ code: 'custom', message, params: { name: typed } });
        break;
      }
      if (member !== undefined) respelt[name] = member;
    }
    return respelt;
  };
  return z.preprocess(respell, z.strictObject(shape, expected(`a mapping with fields such as "${names[0]}"`)));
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
