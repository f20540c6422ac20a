import type { FieldPath } from '../../input/input-error.ts';

/** One item of a file that holds a list, not yet validated. */
export interface ListItem {
  value: unknown;
  /** The line of one of its fields, or else its own. */
  lineOf(path: FieldPath): number | undefined;
}
