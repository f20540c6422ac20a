// Stands in for your own client. For one that follows all of Noryo's advice, see ../clients.
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');

const MAX_ATTEMPTS = 4;

exports.enrich = async function enrich({ url, apiKey }, transaction) {
  const headers = { Authorization: `Bearer ${apiKey}`, 'Idempotency-Key': randomUUID() };
  const body = JSON.stringify(transaction);
  for (let attempt = 1; ; attempt += 1) {
    const request = { method: 'POST', headers, body, signal: AbortSignal.timeout(5000) };
    const response = await fetch(`${url}/merchant/v1/enrichments`, request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (answer && response.ok) return answer;
    if ((answer && response.status < 500) || attempt === MAX_ATTEMPTS) throw new Error(answer?.code ?? 'no answer');
    await sleep(1000 * Number(response?.headers.get('Retry-After')) || 25 * attempt);
  }
};

exports.coffee = { external_transaction_id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50' };
