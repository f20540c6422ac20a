// The model client: all of Noryo's advice on plain fetch, with no dependency.
//   noryo-sim check --no-results -- node examples/clients/fetch.mjs
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const ENRICHMENTS = `${process.env.NORYO_BASE_URL}/merchant/v1/enrichments`;
const MAX_ATTEMPTS = 5;
// Short, to keep the trials quick. In production, size it by the latencies that you measure.
const TIMEOUT_MS = 2000;
// The pauses must add up to more than a deploy keeps the port closed.
const FIRST_PAUSE_MS = 250;

async function enrich(transaction) {
  // Made once, so that every attempt is the same request. The key protects the retry, and the id the invoice.
  const key = randomUUID();
  const { id, ...fields } = transaction;
  const body = JSON.stringify({ ...fields, external_transaction_id: id });

  for (let attempt = 1; ; attempt += 1) {
    const answer = await send(key, body);
    const outcome = answer.error ?? answer.status;
    console.error(`${id} attempt ${attempt}: ${outcome}, request ${answer.requestId ?? 'unknown'}`);

    if (answer.status === 200) return answer.result;
    if (answer.status < 500 && answer.status !== 429) throw new Error(`${id} was refused: ${answer.text}`);
    if (attempt === MAX_ATTEMPTS) throw new Error(`${id} is unconfirmed. Try again later with key ${key}.`);
    await sleep(Math.max(backoffMs(attempt), retryAfterMs(answer.retryAfter)));
  }
}

/** One attempt. With no whole answer there is no status, since nobody knows whether it was settled. */
async function send(key, body) {
  let requestId;
  try {
    const response = await fetch(ENRICHMENTS, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${process.env.NORYO_API_KEY}`,
        'Content-Type': 'application/json',
        'Idempotency-Key': key,
      },
      body,
      // A fresh signal for each attempt. It covers the reading of the body too.
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { status, headers } = response;
    requestId = headers.get('Noryo-Request-Id');
    const text = await response.text();
    // A proxy's page is no JSON, even with the status 200. It throws here, and is retried.
    const result = status === 200 ? JSON.parse(text) : undefined;
    return { status, requestId, text, result, retryAfter: headers.get('Retry-After') };
  } catch (error) {
    return { error: error.message, requestId };
  }
}

/** Doubles each time. Jitter keeps clients that failed together from coming back together. */
function backoffMs(attempt) {
  return FIRST_PAUSE_MS * 2 ** (attempt - 1) * (1 + Math.random() / 2);
}

/** Retry-After holds seconds or an HTTP date. */
function retryAfterMs(header) {
  if (!header) return 0;
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

try {
  const result = await enrich({ id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' });
  console.log(result.merchant?.name ?? result.status);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
