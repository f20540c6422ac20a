import { KEY_LIFETIME_MS } from '../../contract/idempotency.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { describeUnits } from '../../journal/describe.ts';
import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { lateWork } from '../late-work.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { groupBy, inputOf, operationsOf } from '../operations.ts';
import { type Disruption, disruptionIn } from '../restarts.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { gotResult, unitsOf } from '../what-client-knew.ts';
import { workOf } from '../work.ts';

const SEND_THE_ID = "Send each transaction's lasting id as external_transaction_id";
const ONLY_ITS_KEY = 'A refresh has only its key to protect it.';
const KEEP_THE_KEY: Record<Disruption, string> = {
  kill: 'A key or an id that is made in memory dies with its process. Derive the key from the job, or store it before the call.',
  failure: 'A job that comes back must bring its key. Derive the key from the job, or store it before the call.',
  replicas:
    'Both replicas took the same job, each under identifiers of its own. Derive the key from the job, or claim the job with a lease before the call.',
};

export const billedTwice = defineMistake({
  name: 'billed-twice',
  severity: 'error',
  summary: 'The bill is higher than when nothing fails.',
  rule: contractRule('D8'),
  fix: `${SEND_THE_ID}, and keep its key through every retry, outer loop and restart.`,
  find(trial: TrialEvidence): Occurrence[] {
    if (trial.baseline === null) return overExpected(trial);
    const spanMs = (trial.attempts.at(-1)?.clockMs ?? 0) - (trial.attempts[0]?.clockMs ?? 0);
    const haveKeysExpired = spanMs >= KEY_LIFETIME_MS;
    // A refresh on another day is new work, and is meant to be billed.
    const counts = (attempt: Attempt): boolean => !(haveKeysExpired && isRefresh(attempt));
    const [attempts, baseline] = [trial.attempts.filter(counts), trial.baseline.filter(counts)];
    const usual = groupBy(baseline, workOf);
    // A run that stops early can pay twice for one row and still stay under the whole bill.
    const overbilled = [...groupBy(attempts, workOf)]
      .map(([work, same]) => ({ same, due: unitsOf(usual.get(work) ?? []) }))
      .filter(({ same, due }) => due > 0 && unitsOf(same) > due);
    const byWork = overbilled.flatMap(({ same, due }) => surplus(same, due));
    const inAll = unitsOf(attempts) - unitsOf(baseline);
    const hasUnexplained = inAll > byWork.length && lateWork(trial).length === 0;
    const wasted = hasUnexplained ? surplus(attempts, unitsOf(baseline)) : byWork;
    if (wasted.length === 0) return [];

    const shown = wasted === byWork ? overbilled.flatMap(({ same }) => same) : attempts;
    const more = describeUnits(wasted.length);
    if (haveKeysExpired) {
      const message = `The same work, ${formatDuration(spanMs)} later, was billed ${more} more.`;
      return [{ attempts: shown, wasted, message, severity: 'warning' }];
    }
    const message =
      inAll === wasted.length
        ? `The bill came to ${describeUnits(unitsOf(attempts))}, against ${unitsOf(baseline)} when nothing fails.`
        : `The same input was billed ${more} more than when nothing fails.`;
    return [{ attempts: shown, wasted, message, ...adviceFor(wasted, disruptionIn(trial.events)) }];
  },
});

/** With no baseline to go by, the user's own figure. */
function overExpected({ attempts, expectedUnits }: TrialEvidence): Occurrence[] {
  if (expectedUnits === null || unitsOf(attempts) <= expectedUnits) return [];
  const repeated = [...groupBy(attempts, inputOf).values()].filter((same) => unitsOf(same) > 1).flat();
  const excess = unitsOf(attempts) - expectedUnits;
  const shown = unitsOf(repeated) > excess ? repeated : attempts;
  const message = `With nothing failing, the bill came to ${describeUnits(unitsOf(attempts))}, and --expect-units is ${expectedUnits}.`;
  const fix = `Send each transaction once. ${SEND_THE_ID}, so that a second call is free. Each refresh costs a unit too, so count those in --expect-units.`;
  return [{ attempts: shown, wasted: surplus(shown, unitsOf(shown) - excess), message, fix }];
}

/** The billed attempts beyond those that were due: first those whose result never arrived, then the earliest. */
function surplus(attempts: readonly Attempt[], due: number): Attempt[] {
  const operations = operationsOf(attempts);
  const lostFirst = operations.toSorted((one, other) => Number(one.some(gotResult)) - Number(other.some(gotResult)));
  const billed = lostFirst.flat().filter(({ units }) => units > 0);
  return billed.slice(0, billed.length - due);
}

function adviceFor(wasted: Attempt[], disruption: Disruption | null): Partial<Occurrence> {
  if (!wasted.every(isRefresh)) return disruption ? { fix: `${KEEP_THE_KEY[disruption]} ${SEND_THE_ID} too.` } : {};
  const advice = disruption
    ? KEEP_THE_KEY[disruption]
    : 'Make the key once, and keep it through every retry, outer loop and restart.';
  return { rule: contractRule('D22'), fix: `${ONLY_ITS_KEY} ${advice}` };
}

function isRefresh({ route }: Attempt): boolean {
  return route === 'refresh';
}
