import { abandoned } from './mistakes/abandoned.ts';
import { billedTwice } from './mistakes/billed-twice.ts';
import { bodyChanged } from './mistakes/body-changed.ts';
import { falseSuccess } from './mistakes/false-success.ts';
import { keyChanged } from './mistakes/key-changed.ts';
import { keyReused } from './mistakes/key-reused.ts';
import { neverRetried } from './mistakes/never-retried.ts';
import { noIdentifier } from './mistakes/no-identifier.ts';
import { noTimeout } from './mistakes/no-timeout.ts';
import { oneIdentifier } from './mistakes/one-identifier.ts';
import { possibleDuplicate } from './mistakes/possible-duplicate.ts';
import { resultLost } from './mistakes/result-lost.ts';
import { retriedRefusal } from './mistakes/retried-refusal.ts';
import { retryAfterIgnored } from './mistakes/retry-after-ignored.ts';
import { retryStorm } from './mistakes/retry-storm.ts';
import { stillRetrying } from './mistakes/still-retrying.ts';
import { unboundedRetries } from './mistakes/unbounded-retries.ts';
import { workSkipped } from './mistakes/work-skipped.ts';

/** What a journal alone can show. */
export const JOURNAL_MISTAKES = [
  noIdentifier,
  keyChanged,
  bodyChanged,
  keyReused,
  retryAfterIgnored,
  retriedRefusal,
  retryStorm,
  neverRetried,
  possibleDuplicate,
  abandoned,
  oneIdentifier,
] as const;

/** What takes a baseline, an exit code or a time limit, and so only `check` and `fuzz` can see. */
export const TRIAL_MISTAKES = [
  billedTwice,
  falseSuccess,
  workSkipped,
  resultLost,
  unboundedRetries,
  noTimeout,
  stillRetrying,
] as const;

export const MISTAKES = [...JOURNAL_MISTAKES, ...TRIAL_MISTAKES];
export type MistakeName = (typeof MISTAKES)[number]['name'];
export const MISTAKE_NAMES: MistakeName[] = MISTAKES.map(({ name }) => name);
