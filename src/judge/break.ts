import type { Attempt } from '../simulator/journal/attempt.ts';
import type { ClientRun, FailedAssertion } from './history.ts';
import type { MistakeName, Severity } from './mistakes.ts';
import type { Row } from './rows/row.ts';
import type { Stale, Wrong } from './rows/stored.ts';

/** An attempt, and the one that followed it. */
export type Pair = [Attempt, Attempt];

/** What some mistakes know besides their attempts and rows. */
interface Particulars {
  'key-changed': { pair: Pair };
  'body-changed': { pair: Pair };
  'key-reused': { refused: Attempt[] };
  'retry-after-ignored': { pair: Pair };
  'retried-refusal': { pair: Pair };
  'result-lost': { run: ClientRun };
  'result-wrong': { wrong: Wrong };
  'result-stale': { stale: Stale };
  'result-duplicated': { count: number; usualCount: number };
  'assertion-failed': { assertion: FailedAssertion };
  'unbounded-retries': { run: ClientRun };
  'no-timeout': { run: ClientRun };
  'not-recovered': { run: ClientRun };
  'no-jitter': { pairs: Pair[] };
}

interface Shown {
  /** The attempts that show it. */
  attempts: readonly Attempt[];
  /** The rows that it harmed. Default: those of its attempts. */
  rows?: readonly Row[];
  /** Whatever these were billed was billed for nothing. */
  wasted?: readonly Attempt[];
  /** Each charge that was due, with one that paid for the same work again. */
  paidTwice?: Pair[];
  /** Overrides the mistake's usual severity. */
  severity?: Severity;
  /** An overloaded machine can make a sound client seem to make this mistake. Never true of a harm. */
  isTimingSensitive?: boolean;
}

/** One place where the answer to a question is no. It has facts only: `findings/` puts it in words. */
export type Break<Name extends MistakeName = MistakeName> = {
  [Each in Name]: { mistake: Each } & Shown & (Each extends keyof Particulars ? Particulars[Each] : unknown);
}[Name];
