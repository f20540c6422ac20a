import type { Scope } from '../../noryo/contract/backend.ts';
import { credentialFor } from '../../noryo/contract/credential.ts';
import { type HttpResult, httpCall } from './http-call.ts';

export interface MerchantCall extends Scope {
  path: string;
  key: string | null;
  body: string;
  timeoutMs?: number;
}

/** One attempt at the Merchant API, as a scenario's step or the UI sends it. */
export function merchantCall(origin: string, call: MerchantCall): Promise<HttpResult> {
  const headers = {
    Authorization: `Bearer ${credentialFor(call)}`,
    'Content-Type': 'application/json',
    ...(call.key === null ? {} : { 'Idempotency-Key': call.key }),
  };
  return httpCall(origin + call.path, { headers, body: call.body, timeoutMs: call.timeoutMs });
}
