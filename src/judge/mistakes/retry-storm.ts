import type { Attempt } from '../../journal/attempt.ts';
import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { inARow } from '../operations.ts';
import { FAST_FORWARD_NOTE, subjectOf } from '../phrases.ts';
import { endedMs, gotResult } from '../what-client-knew.ts';

const RETRIES = 5;
const INSTANT_MS = 20;

export const retryStorm = defineMistake({
  name: 'retry-storm',
  severity: 'error',
  summary: 'Five retries in a row come with no pause.',
  isTimingSensitive: true,
  rule: contractRule('A17'),
  fix: `Pause between attempts, twice as long each time, with some jitter. ${FAST_FORWARD_NOTE}`,
  find: (evidence) =>
    evidence.repeated.flatMap((operation) => {
      const first = inARow(
        operation,
        RETRIES * evidence.callersOf(operation),
        (failed, next) => isInstantRetry(failed, next) && evidence.remembers(failed, next),
      );
      if (!first) return [];
      const message = `${subjectOf(first)} was retried at least ${RETRIES} times in a row, each within ${INSTANT_MS}ms of a failure.`;
      return { attempts: operation, message };
    }),
});

/** A timeout is a pause of its own, and other rows under one key are no retries. */
function isInstantRetry(failed: Attempt, next: Attempt): boolean {
  if (gotResult(failed) || failed.clientSaw?.outcome === 'gave-up') return false;
  return failed.inputHash === next.inputHash && next.arrivedMs - endedMs(failed) < INSTANT_MS;
}
