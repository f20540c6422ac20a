import type { Break } from '../break.ts';
import type { RowRecord } from '../rows/record.ts';
import { keyBreaks } from './protocol/keys.ts';
import { limitBreaks } from './protocol/limits.ts';
import { pauseBreaks } from './protocol/pauses.ts';
import { retriedRefusals } from './protocol/refusals.ts';

/** Keys, bodies, refusals, pauses and limits follow the protocol. */
export function retriedProperly(record: RowRecord): Break[] {
  const { attempts, isUntrusted } = record.history;
  return [
    ...keyBreaks(record),
    ...retriedRefusals(record),
    ...pauseBreaks(record),
    ...limitBreaks(record),
    ...(isUntrusted && attempts.length > 0 ? [{ mistake: 'certificate-unchecked', attempts } as const] : []),
  ];
}
