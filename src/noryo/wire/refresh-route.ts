import { InputError } from '../../base/input/input-error.ts';
import { findName, unknownName } from '../../base/input/names.ts';
import { CREATE_PATH } from '../contract/call.ts';

export const SUBJECTS = ['id', 'external_transaction_id'] as const;
/** What a refresh names its result by. */
export type Subject = (typeof SUBJECTS)[number];

const EXAMPLE = '/merchant/v1/transactions/{external_transaction_id}/refresh';

/** Where a refresh is sent. */
export class RefreshRoute {
  /** With its placeholder, if it has one. */
  readonly path: string;
  /** Null if the body names the result. */
  readonly subject: Subject | null;
  readonly #before: string;
  readonly #after: string;

  constructor(written: string) {
    const [before = '', name, after = '', ...others] = written.trim().split(/\{([^{}]*)\}/);
    const refuse = (message: string): never => {
      throw new InputError(message, { path: ['refresh'] });
    };
    if (!before.startsWith('/')) refuse(`give only a path, with no method or host, such as ${EXAMPLE}.`);
    if (others.length > 0) refuse('the path may have one placeholder: {id} or {external_transaction_id}.');
    if (/\/:|[<>$]/.test(`${before}x${after}`))
      refuse('write the part that varies as {id} or {external_transaction_id}.');
    if (!/^[\w/.~%:@!&'()*+,;=-]*$/.test(before + after))
      refuse('a path has no query, spaces or stray braces. Percent-encode other characters.');
    this.subject =
      name === undefined ? null : (findName(name, SUBJECTS) ?? refuse(unknownName('placeholder', name, SUBJECTS)));
    [this.#before, this.#after] = [before, after];
    this.path = this.subject ? `${before}{${this.subject}}${after}` : before;
    if (this.matches(CREATE_PATH))
      refuse(`this would take creates too, which go to ${CREATE_PATH}. Give a refresh a path of its own.`);
    if (/^\/_sim(\/|$)/.test(before) || this.matches(`/_sim${after}`))
      refuse('this would collide with the control API, below /_sim. Begin it with another word.');
  }

  matches(path: string): boolean {
    return this.subject ? this.valueIn(path) !== null : path === this.path;
  }

  /** What stands in the placeholder's place, as it was sent. */
  valueIn(path: string): string | null {
    const value = path.slice(this.#before.length, Math.max(0, path.length - this.#after.length));
    return path.startsWith(this.#before) && path.endsWith(this.#after) && /^[^/]+$/.test(value) ? value : null;
  }
}
