import { abandoned } from './mistakes/abandoned.ts';
import { billedTwice } from './mistakes/billed-twice.ts';
import { bodyChanged } from './mistakes/body-changed.ts';
import { certificateUnchecked } from './mistakes/certificate-unchecked.ts';
import { falseSuccess } from './mistakes/false-success.ts';
import { keyChanged } from './mistakes/key-changed.ts';
import { keyReused } from './mistakes/key-reused.ts';
import { neverRetried } from './mistakes/never-retried.ts';
import { noIdentifier } from './mistakes/no-identifier.ts';
import { noJitter } from './mistakes/no-jitter.ts';
import { noTimeout } from './mistakes/no-timeout.ts';
import { notRecovered } from './mistakes/not-recovered.ts';
import { oneIdentifier } from './mistakes/one-identifier.ts';
import { possibleDuplicate } from './mistakes/possible-duplicate.ts';
import { resultDuplicated } from './mistakes/result-duplicated.ts';
import { resultLost } from './mistakes/result-lost.ts';
import { resultMissing } from './mistakes/result-missing.ts';
import { resultStale } from './mistakes/result-stale.ts';
import { resultWrong } from './mistakes/result-wrong.ts';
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

/** What takes a baseline, an exit code, a time limit or the stored results, and so only `check` and `fuzz` can see. */
export const TRIAL_MISTAKES = [
  billedTwice,
  falseSuccess,
  workSkipped,
  notRecovered,
  resultLost,
  resultMissing,
  resultWrong,
  resultStale,
  resultDuplicated,
  unboundedRetries,
  noTimeout,
  stillRetrying,
  noJitter,
  certificateUnchecked,
] as const;

export const MISTAKES = [...JOURNAL_MISTAKES, ...TRIAL_MISTAKES];
export type MistakeName = (typeof MISTAKES)[number]['name'];
export const MISTAKE_NAMES: MistakeName[] = MISTAKES.map(({ name }) => name);
