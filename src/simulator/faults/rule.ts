import type { FaultOptions, Point } from './fault.ts';
import { type FAULTS, type FaultName, faultNamed } from './list.ts';
import type { Match } from './match.ts';

/** When a fault fires. */
export interface Schedule {
  /** How many attempts it hits, or `'always'`. Default 1, or `'always'` with a `probability`. */
  times?: number | 'always';
  /** In place of `times`: it hits every attempt for this long, such as `'10s'`, from the first that it hits. */
  for?: string;
  /** How many of the attempts offered to it pass on to the next rule first. Default 0. */
  skip?: number;
  /** In place of `times` and `skip`: it hits the attempt in this place, from 1, whatever other rules do. */
  nth?: number;
  /** The chance that it hits an attempt: `0.3` or `'30%'`. The seed decides. */
  probability?: number | `${number}%`;
  /** Count for the whole `workspace` (default), or for each `operation`: each transaction id, else each key. */
  per?: 'workspace' | 'operation';
  /** Hit only the attempts that match. */
  match?: Match;
}

type OptionName<Name extends FaultName> = keyof Extract<(typeof FAULTS)[number], { name: Name }>['options'];

/** The schedule, and the options that this fault takes. */
export type RuleOptions<Name extends FaultName> = Schedule & Pick<FaultOptions, OptionName<Name> & keyof FaultOptions>;

/** A rule as it is written in a scenario file or sent to the control API. */
export type RuleInput = { [Name in FaultName]: { fault: Name } & RuleOptions<Name> }[FaultName];

/** A rule that has been validated and given its defaults. */
export interface Rule extends FaultOptions {
  fault: FaultName;
  /** Absent from a rule that has `for` or `limit`. */
  times?: number | 'always';
  skip: number;
  nth?: number;
  probability?: number;
  per: 'workspace' | 'operation';
  match?: Match;
}

/** An armed rule, and how it has fared. */
export interface RuleStatus extends Rule {
  id: string;
  /** The workspace that it belongs to, or `*`. */
  workspace: string;
  /** How many attempts, or connections, it has hit. `refuse-connections` fires once, as it is armed. */
  fired: number;
  /**
   * Uses left, or null for a rule that has no count: an `always` rule, a quota, or one that counts per operation.
   * A rule with `for` has null until its time is over, and then 0.
   */
  left: number | null;
  /** How many attempts it is holding now. */
  parked: number;
}

export function pointOf(rule: Rule): Point {
  if (rule.processed === false) return 'arrival';
  const { places, point } = faultNamed(rule.fault);
  return (rule.at && places?.[rule.at]) ?? point;
}

/** A rule's fields that differ from their defaults. Validating the result gives the rule again. */
export function withoutDefaults(rule: Rule): RuleInput {
  const { fault, times, skip, nth, probability, per, match } = rule;
  const own = faultNamed(fault).options;
  const options = Object.entries({ ...own, for: own.for }).map(([name, fallback]) => {
    const value = rule[name as keyof FaultOptions];
    return [name, value === fallback ? undefined : value];
  });
  const schedule = {
    times: times === (probability === undefined ? 1 : 'always') ? undefined : times,
    skip: skip || undefined,
    nth,
    probability,
    per: per === 'workspace' ? undefined : per,
    match,
  };
  const given = [...options, ...Object.entries(schedule)].filter(([, value]) => value !== undefined);
  return { fault, ...Object.fromEntries(given) };
}

/** A rule as `--fault` takes it: `slow-engine:delay=5s,times=2`. */
export function formatRule(rule: Rule): string {
  const { fault, match = {}, ...rest } = withoutDefaults(rule);
  const entries = [...Object.entries(rest), ...Object.entries(match).map(([name, value]) => [`match.${name}`, value])];
  const options = entries.map(([name, value], index) => escapeCommas(`${name}=${value}`, index === entries.length - 1));
  return options.length === 0 ? fault : `${fault}:${options.join(',')}`;
}

/** Backslashes before a comma are doubled, and that includes the comma that will follow this option. */
function escapeCommas(option: string, isLast: boolean): string {
  return option.replace(isLast ? /\\+(?=,)/g : /\\+(?=,|$)/g, '$&$&').replaceAll(',', '\\,');
}
