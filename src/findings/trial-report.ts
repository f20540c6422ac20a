import { isUnfitAsBaseline } from '../judge/doubts.ts';
import type { Answers, Judgement } from '../judge/judge.ts';
import type { Question } from '../judge/mistakes.ts';
import { type Leniency, type Verdict, verdictOn } from '../judge/verdict.ts';
import { contextOf, findingsOf } from './explain.ts';
import type { Finding } from './finding.ts';
import { doubtSentences, gapSentence, whyUnfitAsBaseline } from './words/doubts.ts';

export interface TrialReport {
  verdict: Verdict;
  answers: Answers;
  findings: Finding[];
  /** Those that `--allow` has waived. They fail nothing, but what they wasted is counted. */
  waived: Finding[];
  /** Why the trial did not pass, where no finding says so. */
  doubts: string[];
  /** What it could not show, a sentence each. Such a trial fails nothing, and gets no tick. */
  unjudged: string[];
}

/** @param unstaged What the trial itself knows that it failed to stage. */
export function trialReport(
  judgement: Judgement,
  leniency: Leniency,
  unstaged: { question: Question; sentence: string }[] = [],
): TrialReport {
  const { record, gaps } = judgement;
  const answers = { ...judgement.answers };
  for (const { question } of unstaged) if (answers[question] === 'holds') answers[question] = 'unknown';
  const context = contextOf(record);
  const { verdict, counted, waived } = verdictOn(judgement, leniency);
  const told = { answers, findings: findingsOf(counted, context), waived: findingsOf(waived, context), unjudged: [] };
  if (verdict === 'fail') return { ...told, verdict, doubts: [] };
  if (isUnfitAsBaseline(record.history))
    return { ...told, verdict: 'fail', doubts: [whyUnfitAsBaseline(record.history)] };
  const sentences = [...gaps.map((gap) => gapSentence(gap, context)), ...unstaged.map(({ sentence }) => sentence)];
  const unjudged = verdict === 'pass' ? sentences : [];
  return { ...told, verdict, doubts: doubtSentences(judgement.doubts, record.history), unjudged };
}
