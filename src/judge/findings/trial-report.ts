import { isUnfitAsBaseline } from '../doubts.ts';
import type { Answers, Judgement } from '../judge.ts';
import { isRightlyWaiting } from '../run-endings.ts';
import { type Leniency, type Verdict, verdictOn } from '../verdict.ts';
import { doubtSentences, whyUnfitAsBaseline } from '../words/doubts.ts';
import { contextOf, findingsOf } from './explain.ts';
import type { Finding } from './finding.ts';

const LEFT_WAITING =
  'The client kept its work and went on waiting, as it was told to, even after a restart. To see it finish, give a --recover line that ends such delays.';

export interface TrialReport {
  verdict: Verdict;
  answers: Answers;
  findings: Finding[];
  /** Those that `--allow` has waived. They fail nothing, but what they wasted is counted. */
  waived: Finding[];
  /** Why the trial did not pass, where no finding says so. */
  doubts: string[];
  /** What a reader should know of the trial, whatever its verdict. */
  notes: string[];
}

export function trialReport(judgement: Judgement, leniency: Leniency): TrialReport {
  const { record, answers, doubts } = judgement;
  const { history } = record;
  const context = contextOf(record);
  const { verdict, counted, waived } = verdictOn(judgement, leniency);
  const notes = history.runs.some(isRightlyWaiting) ? [LEFT_WAITING] : [];
  const told = { answers, findings: findingsOf(counted, context), waived: findingsOf(waived, context), notes };
  if (verdict === 'fail') return { ...told, verdict, doubts: [] };
  if (isUnfitAsBaseline(history)) return { ...told, verdict: 'fail', doubts: [whyUnfitAsBaseline(history)] };
  return { ...told, verdict, doubts: doubtSentences(doubts, context) };
}
