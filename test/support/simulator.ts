import { onTestFinished } from 'vitest';
import { startSimulator } from '../../src/library/index.ts';
import { httpCall } from '../../src/server/http/http-call.ts';

export const CREATE = '/merchant/v1/enrichments';
export const COFFEE = { descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' };

/** A simulator that is closed when the test ends, with the calls of `client`. */
export async function simulator(options = {}) {
  const sim = await startSimulator({ seed: 1, ...options });
  onTestFinished(() => sim.close());
  return { ...sim, ...client(sim) };
}

/** Calls over real HTTP. Each gives `{ending, status, headers, body, json, replayed}` and never throws. */
export function client({ url, apiKey }) {
  async function send(path, { method = 'POST', key, body, headers, credential = apiKey, timeoutMs } = {}) {
    const result = await httpCall(url + path, {
      method,
      timeoutMs,
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      headers: {
        ...(credential && { Authorization: `Bearer ${credential}` }),
        ...(key !== undefined && { 'Idempotency-Key': key }),
        ...headers,
      },
    });
    const isJson = result.ending === 'answer' && /json/.test(result.headers['content-type'] ?? '');
    const replayed = result.headers['noryo-idempotency-replayed'] === 'true';
    return { ...result, json: isJson ? JSON.parse(result.body) : null, replayed };
  }
  const control = (method, path, body, options) => send(`/_sim${path}`, { method, body, credential: null, ...options });
  return {
    send,
    control,
    /** A coffee, with `key` and the transaction `id` if given. Other members go in `fields`; `body` replaces it all. */
    create: ({ id, fields, ...options } = {}) =>
      send(CREATE, { body: { ...COFFEE, external_transaction_id: id, ...fields }, ...options }),
    refresh: (enrichmentId, options) => send(`${CREATE}/${enrichmentId}/refresh`, options),
    units: async (workspace = 'default') => (await control('GET', `/ledger?workspace=${workspace}`)).json.units,
  };
}
