import { gotResult } from '../../judge/what-client-knew.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw, describeNoryoDid } from '../../simulator/journal/describe.ts';
import { type Paint, style } from '../style.ts';
import { type Column, identifierColumn } from '../table.ts';

/** The part of an attempt that a finding keeps too. */
type SharedFields = Pick<Attempt, 'key' | 'transactionId' | 'units' | 'requestId'>;

export const ATTEMPT_COLUMNS = {
  workspace: { ...identifierColumn('workspace', ({ workspace }: Attempt) => workspace), shortHeading: 'ws' },
  key: identifierColumn('key', ({ key }: SharedFields) => key),
  transaction: { ...identifierColumn('transaction', (row: SharedFields) => row.transactionId), shortHeading: 'tx' },
  clientSaw: { heading: 'client saw', text: describeClientSaw, paint: paintClientSaw, reserve: 18 },
  noryoDid: { heading: 'Noryo did', text: describeNoryoDid, paint: paintNoryoDid, reserve: 11 },
  units: { heading: 'units', text: ({ units }: SharedFields) => `  ${units > 0 ? units : '·'}` },
  fault: { heading: 'fault', text: ({ faults }) => faults.join(', '), paint: () => style.fault, reserve: 13, min: 13 },
  requestId: {
    heading: 'request id',
    text: ({ requestId }: SharedFields) => requestId,
    paint: () => style.quiet,
    isOptional: true,
  },
} satisfies Record<string, Column<Attempt>>;

export function paintClientSaw(attempt: Attempt): Paint {
  if (attempt.clientSaw === null) return style.pending;
  return gotResult(attempt) ? style.good : style.bad;
}

/** Highlights an attempt that was billed although the client got no result. */
export function paintNoryoDid(attempt: Attempt): Paint {
  if (attempt.noryoDid === null) return style.pending;
  if (attempt.noryoDid.outcome === 'crashed') return style.bad;
  return attempt.units > 0 && !gotResult(attempt) ? style.notable : style.plain;
}
