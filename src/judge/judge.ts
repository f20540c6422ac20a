import { formatRule, type RuleStatus } from '../faults/rule.ts';
import { printable } from '../input/printable.ts';
import type { Attempt, Stray } from '../journal/attempt.ts';
import { Evidence } from './evidence.ts';
import { type Finding, findingsOf } from './finding.ts';
import { JOURNAL_MISTAKES } from './list.ts';
import { counted } from './phrases.ts';
import { type Leniency, type Verdict, verdictOn } from './verdict.ts';

/** Whether a client behaved. */
export interface Report {
  /** `fail` on any error. Else `inconclusive` if there are `doubts`. Else `pass`. */
  verdict: Verdict;
  /** The bill. */
  units: number;
  /** How many attempts were judged. */
  attemptCount: number;
  /** Errors first. */
  findings: Finding[];
  /** The rules that should have fired and have not. */
  unfired: RuleStatus[];
  /** Why this run cannot show that the client is sound, a sentence each. */
  doubts: string[];
  /** The latest requests that were no attempts, such as those to a wrong path. */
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
  const doubts = doubtsAbout(input);
  const { verdict, findings } = verdictOn(findingsOf(JOURNAL_MISTAKES, evidence), doubts, options);
  return { verdict, units, attemptCount: attempts.length, findings, unfired: rules.filter(isUnfired), doubts, strays };
}

export function doubtsAbout({
  attempts,
  dropped,
  rules,
}: Pick<JudgeInput, 'attempts' | 'dropped' | 'rules'>): string[] {
  if (attempts.length === 0) return ["No attempt arrived. Check the client's URL and credential."];
  const unfinished = attempts.filter(({ state }) => state !== 'finished').length;
  return [
    ...(unfinished > 0
      ? [`${counted(unfinished, 'attempt')} had not finished. Wait longer, or release what is held.`]
      : []),
    ...(dropped > 0 ? [`The journal dropped ${counted(dropped, 'attempt')}. Raise the journalLimit setting.`] : []),
    ...rules.filter(isUnfired).map((rule) => {
      const shortfall = rule.fired === 0 ? 'never fired' : `has ${counted(rule.left ?? 0, 'use')} left`;
      return `The rule ${printable(formatRule(rule))} ${shortfall}, so the client was not put to that test.`;
    }),
  ];
}

function isUnfired({ left, fired, probability }: RuleStatus): boolean {
  return left === null ? fired === 0 && probability === undefined : left > 0;
}
