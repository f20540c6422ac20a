import { HOUR_MS } from '../../base/time/duration.ts';
import type { Backend, Outcome, Success } from './backend.ts';
import type { Call } from './call.ts';
import { problem } from './problem.ts';

export const KEY_LIFETIME_MS = 24 * HOUR_MS;

/** Takes the call's key, then replays or refuses if it is live. Otherwise `process` runs with the key in progress. */
export function withKey(call: Call, backend: Backend, process: () => Promise<Outcome>): Promise<Outcome> {
  const { key } = call;
  if (key === null) return process();

  return backend.holdingKey(key, async () => {
    const memorised = backend.store.findKey(call.scope, key);
    if (!memorised || backend.nowMs() - memorised.settledMs >= KEY_LIFETIME_MS) return process();
    if (memorised.requestHash !== call.requestHash) {
      return problem('idempotency_key_reuse', 'this Idempotency-Key was used for another request in the last 24 hours');
    }
    return { kind: 'replayed', body: memorised.response, units: 0 };
  });
}

/** Every 200 is memorised under its key. No error is. */
export function memorise(call: Call, backend: Backend, success: Success): Success {
  const { key, requestHash } = call;
  if (key !== null) {
    backend.store.saveKey(call.scope, { key, requestHash, response: success.body, settledMs: backend.nowMs() });
  }
  return success;
}
