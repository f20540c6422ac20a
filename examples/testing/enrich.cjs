// Stands in for your own client. ../clients has the same in other libraries and languages.
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');

const MAX_ATTEMPTS = 4;
const TIMEOUT_MS = 2000;

exports.enrich = async function enrich({ url, apiKey, signal }, transaction) {
  const headers = { Authorization: `Bearer ${apiKey}`, 'Idempotency-Key': randomUUID() };
  const body = JSON.stringify(transaction);
  for (let attempt = 1; ; attempt += 1) {
    const request = { method: 'POST', headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(`${url}/merchant/v1/enrichments`, request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (answer && response.ok) return answer;
    const isRefused = answer && response.status < 500 && response.status !== 429;
    if (isRefused || attempt === MAX_ATTEMPTS) throw new Error(answer?.code ?? 'no answer');
    const backoffMs = 25 * 2 ** attempt * (1 + Math.random());
    await sleep(Math.max(backoffMs, retryAfterMs(response?.headers.get('Retry-After'))), null, { signal });
  }
};

/** Retry-After holds seconds or an HTTP date. */
function retryAfterMs(header) {
  return (/^\d+$/.test(header) ? header * 1000 : Date.parse(header) - Date.now()) || 0;
}

exports.coffee = { external_transaction_id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50' };
