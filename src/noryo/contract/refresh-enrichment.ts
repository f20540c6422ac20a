import type { Backend, Enrichment, Outcome, Resolution } from './backend.ts';
import type { Call } from './call.ts';
import { withKey } from './idempotency.ts';
import { CONTENT_EXPIRED, isProblem, type Problem, problem } from './problem.ts';
import { billResult, hasExpired } from './result.ts';

/** Refuse, take the key, recall the key, find the enrichment, resolve, settle. */
export async function refreshEnrichment(call: Call, backend: Backend): Promise<Outcome> {
  if (call.refusal) return call.refusal;
  if (call.key === null) return problem('idempotency_key_required', 'a refresh needs an Idempotency-Key');
  if (call.hasMembers) return problem('invalid_request', 'the body of a refresh must be empty or {}');

  return withKey(call, backend, async () => {
    const enrichment = findRefreshable(call, backend);
    if (isProblem(enrichment)) return enrichment;

    const resolution = await backend.resolve(enrichment.descriptor);
    if (isProblem(resolution)) return resolution;

    return backend.settle(() => {
      // Another refresh may have raised the revision while the engine ran.
      const current = findRefreshable(call, backend);
      return isProblem(current) ? current : recordRefresh(call, backend, current, resolution);
    });
  });
}

function findRefreshable(call: Call, backend: Backend): Enrichment | Problem {
  const enrichment = backend.store.findEnrichment(call.scope, call.enrichmentId ?? '');
  if (!enrichment)
    return problem('enrichment_not_found', 'no enrichment has this id in this workspace and environment');
  if (enrichment.transactionId === null) {
    return problem('refresh_not_available', 'the enrichment was created without an external_transaction_id');
  }
  return hasExpired(enrichment, backend.nowMs()) ? CONTENT_EXPIRED : enrichment;
}

function recordRefresh(call: Call, backend: Backend, current: Enrichment, resolution: Resolution): Outcome {
  const answer = { ...current, ...resolution, settledMs: backend.nowMs() };
  if (resolution.status !== 'resolved') return billResult(call, backend, answer, resolution.status);

  const recalculated = { ...answer, revision: current.revision + 1 };
  backend.store.replaceResult(recalculated);
  return billResult(call, backend, recalculated, 'refresh_recalculated');
}
