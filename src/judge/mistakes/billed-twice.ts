import { KEY_LIFETIME_MS } from '../../contract/idempotency.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { describeUnits } from '../../journal/describe.ts';
import { formatDuration } from '../../time/duration.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { groupBy } from '../operations.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { unitsOf } from '../what-client-knew.ts';

const FOR_REFRESHES = {
  rule: contractRule('D22'),
  fix: 'A refresh has only its key to protect it. Make the key once, and keep it through every retry, outer loop and restart.',
};

export const billedTwice = defineMistake({
  name: 'billed-twice',
  severity: 'error',
  summary: 'The bill is higher than when nothing fails.',
  rule: contractRule('D8'),
  fix: "Send each transaction's lasting id as external_transaction_id, and keep its key through every retry, outer loop and restart.",
  find(trial: TrialEvidence): Occurrence[] {
    if (trial.baseline === null) return [];
    const spanMs = (trial.attempts.at(-1)?.clockMs ?? 0) - (trial.attempts[0]?.clockMs ?? 0);
    const haveKeysExpired = spanMs >= KEY_LIFETIME_MS;
    // A refresh on another day is new work, and is meant to be billed.
    const counts = (attempt: Attempt): boolean => !(haveKeysExpired && isRefresh(attempt));
    const [attempts, baseline] = [trial.attempts.filter(counts), trial.baseline.filter(counts)];
    const usual = groupBy(baseline, ({ inputHash }) => inputHash);
    const overbilled = [...groupBy(attempts, ({ inputHash }) => inputHash)]
      .map(([input, same]) => ({ same, billed: unitsOf(same), due: unitsOf(usual.get(input) ?? []) }))
      .filter(({ billed, due }) => due > 0 && billed > due);
    // A run that stops early can pay twice for one row and still stay under the whole bill.
    const byInput = overbilled.reduce((sum, { billed, due }) => sum + billed - due, 0);
    const inAll = unitsOf(attempts) - unitsOf(baseline);
    const units = Math.max(inAll, byInput);
    if (units <= 0) return [];

    const shown: Attempt[] = overbilled.length > 0 ? overbilled.flatMap(({ same }) => same) : attempts;
    if (haveKeysExpired) {
      const message = `The same work, ${formatDuration(spanMs)} later, was billed ${describeUnits(units)} more.`;
      return [{ attempts: shown, units, message, severity: 'warning' }];
    }
    const message =
      inAll === units
        ? `The bill came to ${describeUnits(unitsOf(attempts))}, against ${unitsOf(baseline)} when nothing fails.`
        : `The same input was billed ${describeUnits(units)} more than when nothing fails.`;
    const refreshes = attempts.filter(isRefresh);
    const isAllRefreshes = byInput === 0 && unitsOf(refreshes) - unitsOf(baseline.filter(isRefresh)) >= units;
    return [{ attempts: shown, units, message, ...(isAllRefreshes && { attempts: refreshes, ...FOR_REFRESHES }) }];
  },
});

function isRefresh({ route }: Attempt): boolean {
  return route === 'refresh';
}
