import { uniqueId } from '../../base/chance/unique-id.ts';
import type { Backend, Enrichment, Outcome, Resolution } from './backend.ts';
import type { Call } from './call.ts';
import { type CreateCall, checkCreate } from './check-create.ts';
import { withKey } from './idempotency.ts';
import { CONTENT_EXPIRED, ID_CONFLICT, isProblem } from './problem.ts';
import { billResult, deduplicatedResult, hasExpired } from './result.ts';

/** Refuse, take the key, recall the key, recall the transaction, resolve, settle. */
export async function createEnrichment(unchecked: Call, backend: Backend): Promise<Outcome> {
  const call = checkCreate(unchecked);
  if (isProblem(call)) return call;

  return withKey(call, backend, async () => {
    const recalled = recallTransaction(call, backend);
    if (recalled) return recalled;

    const resolution = await backend.resolve(call.descriptor);
    if (isProblem(resolution)) return resolution;

    // Another key may have claimed the transaction id while the engine ran.
    return backend.settle(() => recallTransaction(call, backend) ?? recordResult(call, backend, resolution));
  });
}

function recallTransaction(call: CreateCall, backend: Backend): Outcome | null {
  const known = call.transactionId === null ? null : backend.store.findTransaction(call.scope, call.transactionId);
  if (!known) return null;
  if (known.inputHash !== call.inputHash) return ID_CONFLICT;
  if (hasExpired(known, backend.nowMs())) return CONTENT_EXPIRED;
  return deduplicatedResult(call, backend, known);
}

function recordResult(call: CreateCall, backend: Backend, { status, merchant }: Resolution): Outcome {
  const { transactionId, descriptor, inputHash } = call;
  const enrichment: Enrichment = {
    id: uniqueId('enr'),
    revision: 1,
    transactionId,
    descriptor,
    inputHash,
    status,
    merchant,
    settledMs: backend.nowMs(),
  };
  backend.store.addEnrichment(call.scope, enrichment);
  return billResult(call, backend, enrichment, status);
}
