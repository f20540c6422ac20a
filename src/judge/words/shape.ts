import { shortened } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { strayRefreshes } from '../doubts.ts';
import type { History } from '../history.ts';
import { gotResult } from '../what-client-knew.ts';

const MAX_BODY_LENGTH = 700;
const CURE = 'Run noryo-sim wire > wire.yaml, edit that file to match the real API, and give it as --wire wire.yaml.';

/**
 * For `happy-path`: a client that was written for the real API may have tripped on what we had to guess.
 * @param failedUnexplained It failed, or stored nothing, for no reason that the protocol explains.
 */
export function shapeNotes(history: History, failedUnexplained: boolean): string[] {
  const { attempts, strays } = history;
  const [first] = attempts;
  const [refresh] = strayRefreshes(history);
  const stray = refresh ?? strays.find(({ method, reason }) => first && method === 'POST' && reason === 'wrong-path');
  // A client that finds no id in our answer refreshes "undefined".
  const wasWellFormed = (attempt: Attempt): boolean =>
    gotResult(attempt) || attempt.noryoDid?.code === 'enrichment_not_found';
  const isSuspect = failedUnexplained && first !== undefined && gotResult(first) && attempts.every(wasWellFormed);
  if (!stray && !isSuspect) return [];

  const { status, body = '' } = first?.clientSaw ?? {};
  const sample = printable(shortened(body, MAX_BODY_LENGTH));
  const lines = [
    stray &&
      `POST ${printable(stray.path)} got a 404. It ${refresh ? 'looks like' : 'may be'} a refresh, whose path Noryo's pages do not give.`,
    isSuspect &&
      `Every create succeeded, so the client may ${stray ? 'also ' : ''}have tripped on the shape of the answer. We sent ${status} with:\n${sample}`,
    first?.noryoDid?.wireResponse === undefined
      ? `${isSuspect ? 'That shape' : 'Our path'} is a guess. ${CURE}`
      : 'See that the --wire file has all that the client expects. What it leaves out is our guess, which noryo-sim wire prints.',
  ];
  return [lines.filter(Boolean).join('\n')];
}
