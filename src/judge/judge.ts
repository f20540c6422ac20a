import type { Break } from './break.ts';
import { type Doubt, doubtsIn, type Gap, gapsIn } from './doubts.ts';
import { claimsSuccess, crashedAttempts, type History, isWhole } from './history.ts';
import { MISTAKE_NAMES, MISTAKES, QUESTIONS, type Question, type Severity } from './mistakes.ts';
import { exitedHonestly } from './questions/exited-honestly.ts';
import { finished } from './questions/finished.ts';
import { paidOnce } from './questions/paid-once.ts';
import { retriedProperly } from './questions/retried-properly.ts';
import { canCompare, storedTruly } from './questions/stored-truly.ts';
import { type RowRecord, recordOf } from './rows/record.ts';

export type Answer = 'holds' | 'broken' | 'unknown';
export type Answers = Record<Question, Answer>;

export interface Judgement {
  record: RowRecord;
  answers: Answers;
  /** In the order of the list of mistakes. */
  breaks: (Break & { severity: Severity })[];
  doubts: Doubt[];
  gaps: Gap[];
}

/** Asks the five questions. It is a pure function, in time linear in the number of attempts. */
export function judge(history: History): Judgement {
  const record = recordOf(history);
  const whole = isWhole(history);
  // A client is not blamed for how it took a failure of ours.
  const crashed = new Set(crashedAttempts(history));
  const breaks = [paidOnce, finished, storedTruly, exitedHonestly, retriedProperly]
    .flatMap((question) => question(record))
    .filter(
      ({ mistake, attempts }) => whole || !(MISTAKES[mistake].checkOnly || attempts.some((one) => crashed.has(one))),
    )
    .map((found) => ({ ...found, severity: found.severity ?? MISTAKES[found.mistake].severity }))
    .sort((one, other) => MISTAKE_NAMES.indexOf(one.mistake) - MISTAKE_NAMES.indexOf(other.mistake));
  const [doubts, gaps] = [doubtsIn(record, breaks), gapsIn(record)];

  // The mistake is named for what was left, but exit 0 said that nothing was.
  const isFalseSuccess =
    claimsSuccess(history.runs.at(-1)) &&
    [...record.lacks.values()].some((lack) => lack.isFinal && (lack.isUndone || lack.isMissing));
  const unasked: Partial<Record<Question, boolean>> = {
    storedTruly: !canCompare(record),
    exitedHonestly: history.runs.every(({ isService, exitCode }) => isService || exitCode === null),
  };
  const answerTo = (question: Question): Answer => {
    const own = breaks.filter(({ mistake }) => MISTAKES[mistake].question === question);
    if (question === 'exitedHonestly' && isFalseSuccess) return 'broken';
    if (own.some(({ mistake }) => mistake !== 'results-incomplete')) return 'broken';
    const isOpen = own.length + doubts.length > 0 || unasked[question] || gaps.some((gap) => gap.question === question);
    return isOpen ? 'unknown' : 'holds';
  };
  return { record, answers: answersBy(answerTo), breaks, doubts, gaps };
}

export function answersBy(answerTo: (question: Question) => Answer): Answers {
  return Object.fromEntries(QUESTIONS.map((question) => [question, answerTo(question)])) as Answers;
}
