import { draw } from '../chance/draw.ts';
import type { Rule } from '../faults/rule.ts';
import { MAX_PATTERN_LENGTH, ruleSchema } from '../faults/rule-schema.ts';
import { validate } from '../input/schema.ts';
import type { Attempt } from '../journal/attempt.ts';
import { groupBy, inputOf, operationsOf } from '../judge/operations.ts';
import { twinsIn } from '../judge/twins.ts';

/** Quick ones only. `check` has the hangs, and a Retry-After long enough to tell from a backoff. */
const FAULTS = [
  { fault: 'engine-error' },
  { fault: 'contention', retryAfter: '1s' },
  { fault: 'unsettled-500' },
  { fault: 'settled-500' },
  { fault: 'drop-request' },
  { fault: 'drop-response' },
  { fault: 'cut-body' },
  { fault: 'gateway-error' },
];
/** Most scripts pile their faults on one operation, which is where a retry loop's later turns are. */
const SCATTERED_SHARE = 0.25;

/** What the first two trials have shown of the client. */
export interface Terrain {
  /** Its most attempts at one operation. */
  budget: number;
  /** Its attempts when nothing fails. */
  length: number;
  /** Those that it sends on every run, by which a script can follow one row of a concurrent batch. */
  descriptors: string[];
}

export function terrainOf(baseline: Attempt[], outage: Attempt[]): Terrain {
  const usual = groupBy(baseline, inputOf);
  const failed = outage.filter(({ faults }) => faults.length > 0);
  // A client that changes its key splits one operation in two, which must not hide the attempts that follow.
  const byInput = [...groupBy(failed, inputOf)].map(
    ([input, { length }]) => length / (usual.get(input)?.length ?? Number.POSITIVE_INFINITY),
  );
  const twins = twinsIn(baseline);
  const byOperation = operationsOf(failed).map((operation) => operation.length / twins(operation[0]));
  const budget = Math.floor([...byInput, ...byOperation].reduce((most, count) => Math.max(most, count), 1));

  const descriptors = new Set(
    baseline.flatMap(({ descriptor }) => (descriptor && descriptor.length <= MAX_PATTERN_LENGTH ? descriptor : [])),
  );
  const areSteady = descriptors.size > 1 && outage.every(({ descriptor }) => descriptors.has(descriptor ?? ''));
  return { budget, length: baseline.length, descriptors: areSteady ? [...descriptors].sort() : [] };
}

/** The script of one run: a rule for each fault, fewer than the budget but one at least. */
export function randomScript(seed: number, run: number, { budget, length, descriptors }: Terrain): Rule[] {
  const below = (limit: number, ...purpose: (string | number)[]): number =>
    Math.floor(draw(seed, run, ...purpose) * limit);
  const isScattered = draw(seed, run, 'scattered') < SCATTERED_SHARE;
  const descriptor = below(2, 'aimed') === 0 ? descriptors[below(descriptors.length, 'descriptor')] : undefined;
  // Rules with the same skip count the same attempts, and so fire one after another.
  const place = descriptor === undefined ? { skip: below(length, 'skip') } : { match: { descriptor } };
  return Array.from({ length: 1 + below(budget - 1, 'length') }, (_, index) =>
    validate(ruleSchema, {
      ...FAULTS[below(FAULTS.length, 'fault', index)],
      ...(isScattered ? { skip: below(length, 'skip', index) } : place),
    }),
  );
}
