import type { Break } from '../break.ts';
import { mendedMs } from '../history.ts';
import type { RowRecord } from '../rows/record.ts';
import { keyBreaks } from './protocol/keys.ts';
import { limitBreaks } from './protocol/limits.ts';
import { pauseBreaks } from './protocol/pauses.ts';
import { retriedRefusals } from './protocol/refusals.ts';

/** Keys, bodies, refusals, pauses and limits follow the protocol. */
export function retriedProperly(record: RowRecord): Break[] {
  const { history } = record;
  const trustedMs = history.isUntrusted ? mendedMs(history) : Number.NEGATIVE_INFINITY;
  const attempts = history.attempts.filter(({ arrivedMs }) => arrivedMs < trustedMs);
  return [
    ...keyBreaks(record),
    ...retriedRefusals(record),
    ...pauseBreaks(record),
    ...limitBreaks(record),
    ...(attempts.length > 0 ? [{ mistake: 'certificate-unchecked', attempts } as const] : []),
  ];
}
