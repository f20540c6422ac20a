import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { endedUnconfirmed, lastOf } from '../operations.ts';
import { billedOrNot, failureOf, subjectOf } from '../phrases.ts';
import { silentCauses } from '../retry-advice.ts';
import { unitsOf } from '../what-client-knew.ts';

const FIX =
  'Allow more attempts, or longer pauses, under the same key. When they do run out, keep the key and the body, and try again later.';
const AFTER_TIMEOUTS =
  'Every attempt timed out. Allow a longer timeout or more attempts, so that together they outlast a slow answer. When they do run out, keep the key and the body, and try again later.';

export const abandoned = defineMistake({
  name: 'abandoned',
  severity: 'warning',
  summary: 'An operation is retried, then left unconfirmed.',
  isTimingSensitive: true,
  rule: contractRule('D19'),
  fix: FIX,
  find: (evidence) =>
    (evidence.isOver ? evidence.repeated : [])
      .filter(
        (operation) =>
          endedUnconfirmed(operation) && !evidence.wasPutOff(operation) && !evidence.wasTakenOver(operation),
      )
      .map((attempts) => {
        const units = unitsOf(attempts);
        const sequel = evidence.isLastToAsk(attempts) ? '' : ' The same input then came back under new identifiers.';
        const message = `${subjectOf(attempts[0])} was given up after ${attempts.length} attempts, the last ending in ${failureOf(lastOf(attempts))}. ${billedOrNot(units)}${sequel}`;
        const neverWaited = attempts.every(({ clientSaw }) => clientSaw?.outcome === 'gave-up');
        const ifUnsent = `If the client made more attempts than these, the rest were never sent. ${silentCauses(attempts)}`;
        return { attempts, message, wasted: attempts, fix: neverWaited ? AFTER_TIMEOUTS : `${FIX} ${ifUnsent}` };
      }),
});
