import type { RuleStatus } from '../faults/rule.ts';
import type { Attempt, Stray } from '../journal/attempt.ts';
import { Evidence } from './evidence.ts';
import { type Finding, findingsOf, wastedUnitsOf } from './finding.ts';
import { JOURNAL_MISTAKES } from './list.ts';
import { apartFromCrashes, crashDoubts } from './own-errors.ts';
import { counted } from './phrases.ts';
import { explainUnfired, unfiredRules } from './unfired-rules.ts';
import { type Leniency, type Verdict, verdictOn } from './verdict.ts';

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
  /** The rules that should have fired and have not. */
  unfired: RuleStatus[];
  /** Why this run cannot show that the client is sound, a sentence each. */
  doubts: string[];
  /** The latest requests that went to an unknown path, had the wrong method, or never sent their body. */
  strays: Stray[];
}

/** What is put before the judge. */
export interface JudgeInput {
  attempts: readonly Attempt[];
  dropped: number;
  strays: Stray[];
  rules: RuleStatus[];
  units: number;
}

export interface JudgeOptions extends Leniency {
  /** The run goes on, so a retry that has not come is no finding yet. */
  live?: boolean;
}

/** A pure function of the journal, in time linear in its length. */
export function judge(input: JudgeInput, options: JudgeOptions = {}): Report {
  const { attempts, dropped, strays, rules, units } = input;
  // With its first attempts dropped, an operation that got its result may look as if it never did.
  const evidence = new Evidence(attempts, { isOver: !options.live && dropped === 0 });
  const unfired = unfiredRules(rules, attempts);
  const doubts = doubtsAbout(input, unfired);
  const found = apartFromCrashes(findingsOf(JOURNAL_MISTAKES, evidence), attempts);
  const { verdict, findings } = verdictOn(found, doubts, options);
  return {
    verdict,
    units,
    wastedUnits: wastedUnitsOf(findings),
    attemptCount: attempts.length,
    findings,
    unfired,
    doubts,
    strays,
  };
}

export function doubtsAbout(
  { attempts, dropped, rules }: Pick<JudgeInput, 'attempts' | 'dropped' | 'rules'>,
  unfired = unfiredRules(rules, attempts),
): string[] {
  if (attempts.length === 0) return ["No attempt arrived. Check the client's URL and credential."];
  const unfinished = attempts.filter(({ state }) => state !== 'finished').length;
  return [
    ...crashDoubts(attempts),
    ...(unfinished > 0
      ? [`${counted(unfinished, 'attempt')} had not finished. Wait longer, or release what is held.`]
      : []),
    ...(dropped > 0 ? [`The journal dropped ${counted(dropped, 'attempt')}. Raise the journalLimit setting.`] : []),
    ...explainUnfired(unfired, attempts),
  ];
}
