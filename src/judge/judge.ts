import type { Break } from './break.ts';
import { type Doubt, doubtsIn } from './doubts.ts';
import { claimsSuccess, crashedAttempts, type History, isWhole } from './history.ts';
import { MISTAKE_NAMES, MISTAKES, QUESTIONS, type Question, type Severity } from './mistakes.ts';
import { exitedHonestly, leftInSilence } from './questions/exited-honestly.ts';
import { finished } from './questions/finished.ts';
import { paidOnce } from './questions/paid-once.ts';
import { retriedProperly } from './questions/retried-properly.ts';
import { canCompare, storedTruly } from './questions/stored-truly.ts';
import { lostRows, type RowRecord, recordOf } from './rows/record.ts';
import { isRightlyWaiting } from './run-endings.ts';

/** A question is `unasked` where there is nothing to ask it of, as a service has no exit code. */
export type Answer = 'holds' | 'broken' | 'unknown' | 'unasked';
export type Answers = Record<Question, Answer>;

export interface Judgement {
  record: RowRecord;
  answers: Answers;
  /** In the order of the list of mistakes. */
  breaks: (Break & { severity: Severity })[];
  doubts: Doubt[];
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
  const doubts = doubtsIn(record, breaks);

  const { runs } = history;
  const isLost = lostRows(record).length > 0;
  const isWaiting = runs.some(isRightlyWaiting);
  const areRowsUnseen =
    doubts.some(({ why }) => why === 'no-results' || why === 'results-unread') ||
    breaks.some(({ mistake }) => mistake === 'results-incomplete');
  // One mistake may break two questions.
  const isBroken: Partial<Record<Question, boolean>> = {
    finished: isLost,
    retriedProperly: breaks.some(({ mistake }) => mistake === 'never-retried'),
    exitedHonestly: (isLost && claimsSuccess(runs.at(-1))) || leftInSilence(record).length > 0,
  };
  const isUnasked: Partial<Record<Question, boolean>> = {
    finished: isWaiting,
    storedTruly: !canCompare(record) && !areRowsUnseen,
    exitedHonestly: isWaiting || runs.every(({ isService }) => isService),
  };
  const isOpen: Partial<Record<Question, boolean>> = {
    finished: [...record.lacks.values()].some(({ isUndone, isMissing }) => isUndone || isMissing) || areRowsUnseen,
    storedTruly: areRowsUnseen,
    exitedHonestly: runs.some(({ exitCode }) => exitCode === null),
  };
  const answerTo = (question: Question): Answer => {
    const own = breaks.filter(({ mistake }) => MISTAKES[mistake].question === question);
    if (isBroken[question] || own.some(({ mistake }) => mistake !== 'results-incomplete')) return 'broken';
    if (isUnasked[question]) return 'unasked';
    // The calls can be judged without the stored rows.
    return isOpen[question] || doubts.some(({ why }) => why !== 'no-results') ? 'unknown' : 'holds';
  };
  return { record, answers: answersBy(answerTo), breaks, doubts };
}

export function answersBy(answerTo: (question: Question) => Answer): Answers {
  return Object.fromEntries(QUESTIONS.map((question) => [question, answerTo(question)])) as Answers;
}
