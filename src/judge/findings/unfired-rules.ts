import { distance } from 'fastest-levenshtein';
import { counted } from '../../base/common/phrases.ts';
import { printable, quoted } from '../../base/input/printable.ts';
import { type Match, matcherFor } from '../../simulator/faults/match.ts';
import { formatRule, pointOf, type RuleStatus } from '../../simulator/faults/rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';

/** Searching for what came closest takes a pass over the journal, so only the first few rules get one. */
const MAX_EXPLAINED = 10;
const MAX_COMPARED_LENGTH = 100;

/** A sentence or two for each, with what came closest. */
export function explainUnfired(unfired: readonly RuleStatus[], attempts: readonly Attempt[]): string[] {
  return unfired.map((rule, index) => {
    const left = rule.left ? `has ${counted(rule.left, 'use')} left` : 'reached nobody';
    const said = `The rule ${printable(formatRule(rule))} ${rule.fired === 0 ? 'never fired' : left}, so the client was not put to that test.`;
    return index < MAX_EXPLAINED ? `${said} ${whatCameClosest(rule, attempts)}`.trimEnd() : said;
  });
}

/** For a run that nobody judges: the rules that never fired at all. A rule with a probability or a limit counts only if no attempt matched it. */
export function neverFiredWarnings(rules: readonly RuleStatus[], attempts: readonly Attempt[]): string[] {
  const hadNoChance = ({ match }: RuleStatus): boolean => !attempts.some(matcherFor(match));
  const neverFired = rules.filter(
    (rule) => rule.fired === 0 && ((rule.probability ?? rule.limit) === undefined || hadNoChance(rule)),
  );
  return explainUnfired(neverFired, attempts);
}

function whatCameClosest(rule: RuleStatus, attempts: readonly Attempt[]): string {
  if (attempts.length === 0) return 'No attempt arrived.';
  if (attempts.some(({ effects }) => effects.some(({ ruleId, reached }) => ruleId === rule.id && !reached))) {
    return 'The client had already left the attempt that it hit.';
  }
  if (rule.fired > 0) return '';
  if (pointOf(rule) === 'connection') return 'It hits only new connections, and the client may have kept an old one.';
  const { match = {}, skip } = rule;
  const matching = attempts.filter(matcherFor(match)).length;
  if (matching === 0) return closestMiss(match, attempts);
  if (matching <= skip) return `It skips ${skip}, and ${counted(matching, 'attempt')} matched.`;
  return `${counted(matching, 'attempt')} matched, but came before it was armed, went to an earlier rule, or never reached the ${pointOf(rule)} step, as a replay may not.`;
}

/** The attempt that fails the fewest fields, by the fewest letters, and the first field that it fails. */
function closestMiss(match: Match, attempts: readonly Attempt[]): string {
  const fields = (Object.entries(match) as [keyof Match, string][]).map(([field, pattern]) => ({
    field,
    pattern,
    fits: matcherFor({ [field]: pattern }),
    fitsPart: matcherFor({ [field]: `*${pattern}*` }),
  }));
  const short = (text: string | null): string => (text ?? '').slice(0, MAX_COMPARED_LENGTH).toUpperCase();
  const misses = attempts.flatMap((attempt) => {
    const failed = fields.filter(({ fits }) => !fits(attempt));
    const letters = failed.reduce(
      (sum, { field, pattern, fitsPart }) =>
        sum + (fitsPart(attempt) ? 0 : distance(short(pattern.replaceAll('*', '')), short(attempt[field]))),
      0,
    );
    return failed[0] ? { attempt, ...failed[0], cost: failed.length * 1000 + letters } : [];
  });
  const { attempt, field, pattern, fitsPart } = misses.reduce((best, next) => (next.cost < best.cost ? next : best));
  const value = attempt[field];
  const closest = `The closest attempt had ${value === null ? `no ${field}` : `the ${field} ${quoted(value)}`}.`;
  const wider = `*${pattern}*`.replace(/\*+/g, '*');
  return fitsPart(attempt) ? `${closest} A pattern must match the whole text: try ${quoted(wider)}.` : closest;
}
