import { DAY_MS } from '../../base/time/duration.ts';
import { isoTime } from '../../base/time/real-time.ts';
import type { EnrichmentAnswer } from './answers.ts';
import type { Backend, Enrichment, Success } from './backend.ts';
import type { Call } from './call.ts';
import { memorise } from './idempotency.ts';

export const CONTENT_LIFETIME_MS = 90 * DAY_MS;
const UNITS_PER_CALL = 1;

type ShownStatus = Enrichment['status'] | 'refresh_recalculated';

/** Bills the call and memorises its answer. Belongs inside a settlement. */
export function billResult(call: Call, backend: Backend, enrichment: Enrichment, status: ShownStatus): Success {
  const { requestId, route, key } = call;
  const units = UNITS_PER_CALL;
  backend.store.addCharge(call.scope, { requestId, route, key, enrichment, units });
  return memorise(call, backend, { kind: 'settled', body: resultBody(enrichment, status, false), units });
}

export function deduplicatedResult(call: Call, backend: Backend, enrichment: Enrichment): Success {
  return memorise(call, backend, {
    kind: 'deduplicated',
    body: resultBody(enrichment, enrichment.status, true),
    units: 0,
  });
}

export function hasExpired(enrichment: Enrichment, nowMs: number): boolean {
  return nowMs - enrichment.settledMs > CONTENT_LIFETIME_MS;
}

function resultBody(enrichment: Enrichment, status: ShownStatus, deduplicated: boolean): string {
  return JSON.stringify({
    id: enrichment.id,
    revision: enrichment.revision,
    external_transaction_id: enrichment.transactionId,
    status,
    merchant: enrichment.merchant,
    resolved_at: isoTime(enrichment.settledMs),
    deduplicated,
    deduplicated_by: deduplicated ? 'external_transaction_id' : null,
    billable: !deduplicated,
    units: deduplicated ? 0 : UNITS_PER_CALL,
  } satisfies EnrichmentAnswer);
}
