import { type FieldPath, InputError } from '../../base/input/input-error.ts';
import { printable } from '../../base/input/printable.ts';

export const MAX_ERRORS = 20;

/** A value from a file, not yet validated. */
export interface Located {
  value: unknown;
  /** The line of one of its fields, or else of the nearest field above that one. */
  lineOf(path: FieldPath): number | undefined;
}

export interface FileError {
  line: number | undefined;
  message: string;
}

export function placeIn(file: string, line: number | undefined): string {
  return printable(file) + (line === undefined ? '' : `:${line}`);
}

/** One error that lists a file's mistakes from the top, so that they can all be put right in one go. */
export function fileError(file: string, errors: FileError[]): InputError {
  const inOrder = errors.toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0));
  const lines = inOrder
    .slice(0, MAX_ERRORS)
    .map(({ line, message }) => `${placeIn(file, line)}: ${printable(message)}`);
  if (errors.length > MAX_ERRORS) lines.push(`There are more errors than these ${MAX_ERRORS}.`);
  return new InputError(lines.join('\n'));
}
