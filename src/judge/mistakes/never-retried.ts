import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import type { Evidence } from '../evidence.ts';
import { defineMistake } from '../mistake.ts';
import { billedOrNot, failureOf, subjectOf } from '../phrases.ts';
import { silentCauses } from '../retry-advice.ts';
import { isUnconfirmed, statusOf } from '../what-client-knew.ts';

const FIX = 'Retry a 429, a 5xx, a timeout and a broken connection, also while reading the body.';

export const neverRetried = defineMistake({
  name: 'never-retried',
  severity: 'error',
  summary: 'An unconfirmed attempt is never retried.',
  rule: contractRule('D21'),
  fix: FIX,
  find(evidence) {
    if (!evidence.isOver) return [];
    // The last of a run of changed keys is itself a retry.
    const retries = new Set(evidence.successors.values());
    return evidence.operations
      .filter(
        (operation) => evidence.wasDropped(operation) && !retries.has(operation) && evidence.isLastToAsk(operation),
      )
      .filter((operation) => !evidence.wasPutOff(operation))
      .map((attempts) => {
        const [only] = attempts;
        const isDocumented = statusOf(only) === 500 || only.clientSaw?.outcome === 'gave-up';
        const message = `${subjectOf(only)} was not retried after ${failureOf(only)}. ${billedOrNot(only.units)}`;
        const fix = `${FIX} ${usedUp(only, evidence)}${silentCauses(attempts)}`;
        return { attempts, message, fix, wasted: attempts, rule: contractRule(isDocumented ? 'D21' : 'A17') };
      });
  },
});

/** A client that retried an earlier operation has a loop, but may have run out of something. */
function usedUp(dropped: Attempt, { repeated }: Evidence): string {
  const [earlier] = repeated[0] ?? [];
  const wasRetried =
    earlier && isUnconfirmed(earlier) && earlier.route === dropped.route && earlier.sequence < dropped.sequence;
  return wasRetried ? 'An earlier operation was retried, so see that each has its own count of attempts. ' : '';
}
