import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { disruptionIn, recoveryFix } from '../restarts.ts';
import { afterEmptyRefresh, rowName } from '../results/result-advice.ts';
import { hadItsChance } from '../stopped-run.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { gotResult, wasRefused } from '../what-client-knew.ts';
import { troubledIn } from '../work.ts';

/** Of the attempts that went wrong, for a row that has none of its own. */
const MAX_SHOWN = 10;

export const resultMissing = defineMistake({
  name: 'result-missing',
  severity: 'error',
  summary: 'A transaction has no stored row, or an empty one.',
  rule: contractRule('A20'),
  fix: 'Store every result, a replayed or deduplicated one too, and mark the job done only together with it. Take a 200 for a result only if it is whole, and is JSON.',
  find(trial: TrialEvidence): Occurrence[] {
    if (trial.mayStop || !hadItsChance(trial)) return [];
    const disruption = disruptionIn(trial.events);
    // A refused row has no result to store, and may rightly end the batch.
    const mayHaveStopped = trial.attempts.some(wasRefused) && trial.runs.some(({ exitCode }) => exitCode);
    const missing = trial.stored.missing.filter(
      ({ attempts }) => attempts.some(gotResult) || !attempts.some(wasRefused),
    );
    const troubled = missing.length > 0 ? troubledIn(trial.attempts).slice(0, MAX_SHOWN) : [];
    return (mayHaveStopped ? [] : missing).map(({ usual, attempts }) => {
      const fate =
        attempts.length === 0
          ? 'It was never sent'
          : attempts.some(gotResult)
            ? 'Noryo had answered it'
            : 'It never got its result';
      return {
        attempts: attempts.length > 0 ? attempts : troubled,
        wasted: attempts,
        message: `No result is stored for ${rowName(usual)}, though there is one when nothing fails. ${fate}.`,
        ...(afterEmptyRefresh(attempts) ?? (disruption && { fix: recoveryFix(disruption) })),
      };
    });
  },
});
