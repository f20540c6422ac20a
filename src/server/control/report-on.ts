import { journalReport, type Report } from '../../judge/findings/journal-report.ts';
import type { Leniency } from '../../judge/verdict.ts';
import { type Match, matcherFor, matchesAll } from '../../simulator/faults/match.ts';
import type { RuleStatus } from '../../simulator/faults/rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { JournalView } from './views.ts';

export interface ReportOptions extends Leniency {
  /** Judge only these attempts. */
  match?: Match;
}

/** Puts a workspace's journal, rules and bill before the judge. */
export function reportOn(
  journal: JournalView,
  { rules, units }: { rules: RuleStatus[]; units: number },
  { match = {}, ...options }: ReportOptions,
): Report {
  const concerned = matchesAll(match) ? rules : rules.filter((rule) => concerns(rule, match, journal.attempts));
  return journalReport({ ...journal, rules: concerned, units }, options);
}

/** Tests that share a credential share their rules too, and one test's unfired rule says nothing of another. */
function concerns({ match: aim = {} }: RuleStatus, match: Match, attempts: Attempt[]): boolean {
  const isAimedAlike = Object.entries(aim).every(([field, pattern]) => match[field as keyof Match] === pattern);
  return isAimedAlike || attempts.some(matcherFor(aim));
}
