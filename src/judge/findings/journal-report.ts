import type { RuleStatus } from '../../simulator/faults/rule.ts';
import type { Stray } from '../../simulator/journal/attempt.ts';
import { unfiredRules } from '../doubts.ts';
import { type History, historyOf } from '../history.ts';
import { judge } from '../judge.ts';
import { type Leniency, type Verdict, verdictOn } from '../verdict.ts';
import { doubtSentences } from '../words/doubts.ts';
import { contextOf, findingsOf } from './explain.ts';
import { type Finding, wasteOf } from './finding.ts';

/** Whether a client behaved. */
export interface Report {
  /** `fail` on any error. Else `inconclusive` if there are `doubts`. Else `pass`. */
  verdict: Verdict;
  /** The bill. */
  units: number;
  /** The part of it that was billed twice or never used, with each unit counted once. */
  wastedUnits: number;
  /** How many attempts were judged. */
  attemptCount: number;
  /** Errors first. */
  findings: Finding[];
  /** Those that `allow` has waived. They fail nothing, but count in `wastedUnits`. */
  waived: Finding[];
  /** The rules that should have fired and have not. */
  unfired: RuleStatus[];
  /** Why this run cannot show that the client is sound, a sentence each. */
  doubts: string[];
  /** The latest requests that went to an unknown path, had the wrong method, or never sent their body. */
  strays: Stray[];
}

/** Judges a journal alone. */
export function journalReport(
  { units, ...journal }: Pick<History, 'attempts' | 'dropped' | 'strays' | 'rules'> & { units: number },
  options: Leniency = {},
): Report {
  const history = historyOf(journal);
  const judgement = judge(history);
  const { verdict, counted, waived: excused } = verdictOn(judgement, options);
  const context = contextOf(judgement.record);
  const [findings, waived] = [findingsOf(counted, context), findingsOf(excused, context)];
  return {
    verdict,
    units,
    wastedUnits: wasteOf([{ findings, waived }]),
    attemptCount: history.attempts.length,
    findings,
    waived,
    unfired: unfiredRules(history),
    doubts: doubtSentences(judgement.doubts, context),
    strays: history.strays,
  };
}
