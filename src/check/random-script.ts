import { draw } from '../chance/draw.ts';
import type { Rule } from '../faults/rule.ts';
import { MAX_PATTERN_LENGTH, ruleSchema } from '../faults/rule-schema.ts';
import { validate } from '../input/schema.ts';
import type { Attempt } from '../journal/attempt.ts';
import { groupBy, inputOf, operationsOf } from '../judge/operations.ts';
import { twinsIn } from '../judge/twins.ts';

/** Quick ones only. `check` has the hangs, and a Retry-After long enough to tell from a backoff. */
const ANSWERED_FAULTS = [
  { fault: 'engine-error' },
  { fault: 'contention', retryAfter: '1s' },
  { fault: 'unsettled-500' },
  { fault: 'settled-500' },
  { fault: 'gateway-error' },
];
const FAULTS = [...ANSWERED_FAULTS, { fault: 'drop-request' }, { fault: 'drop-response' }, { fault: 'cut-body' }];
/** Most scripts pile their faults on one operation, which is where a retry loop's later turns are. */
const SCATTERED_SHARE = 0.25;

/** What the opening trials have shown of the client. */
export interface ClientProfile {
  /** Its most attempts at one operation. */
  budget: number;
  /** The same when its connections break, for which many libraries count apart. Never more than `budget`. */
  wireBudget: number;
  /** Its attempts when nothing fails. */
  length: number;
  /** Those that it sends on every run, by which a script can follow one row of a concurrent batch. */
  descriptors: string[];
}

export function profileOf(baseline: Attempt[], outage: Attempt[], blackout: Attempt[]): ClientProfile {
  const budget = budgetIn(outage, baseline);
  const wireBudget = Math.min(budget, budgetIn(blackout, baseline));
  const descriptors = new Set(
    baseline.flatMap(({ descriptor }) => (descriptor && descriptor.length <= MAX_PATTERN_LENGTH ? descriptor : [])),
  );
  const areSteady = descriptors.size > 1 && outage.every(({ descriptor }) => descriptors.has(descriptor ?? ''));
  return { budget, wireBudget, length: baseline.length, descriptors: areSteady ? [...descriptors].sort() : [] };
}

function budgetIn(endlessFailure: Attempt[], baseline: Attempt[]): number {
  const usual = groupBy(baseline, inputOf);
  const failed = endlessFailure.filter(({ faults }) => faults.length > 0);
  // A client that changes its key splits one operation in two, which must not hide the attempts that follow.
  const byInput = [...groupBy(failed, inputOf)].map(
    ([input, { length }]) => length / (usual.get(input)?.length ?? Number.POSITIVE_INFINITY),
  );
  const twins = twinsIn(baseline);
  const byOperation = operationsOf(failed).map((operation) => operation.length / twins(operation[0]));
  return Math.floor([...byInput, ...byOperation].reduce((most, count) => Math.max(most, count), 1));
}

/** The script of one run: a rule for each fault, fewer than the budget but one at least. */
export function randomScript(seed: number, run: number, profile: ClientProfile): Rule[] {
  const { budget, wireBudget, length, descriptors } = profile;
  const below = (limit: number, ...purpose: (string | number)[]): number =>
    Math.floor(draw(seed, run, ...purpose) * limit);
  const isScattered = draw(seed, run, 'scattered') < SCATTERED_SHARE;
  const descriptor = below(2, 'aimed') === 0 ? descriptors[below(descriptors.length, 'descriptor')] : undefined;
  // Rules with the same skip count the same attempts, and so fire one after another.
  const place = descriptor === undefined ? { skip: below(length, 'skip') } : { match: { descriptor } };
  // Scattered faults may meet one operation in any order, so the lower budget holds for them all.
  const count = 1 + below((isScattered ? wireBudget : budget) - 1, 'length');
  return Array.from({ length: count }, (_, index) => {
    const choices = index === 0 || index < wireBudget - 1 ? FAULTS : ANSWERED_FAULTS;
    return validate(ruleSchema, {
      ...choices[below(choices.length, 'fault', index)],
      ...(isScattered ? { skip: below(length, 'skip', index) } : place),
    });
  });
}
