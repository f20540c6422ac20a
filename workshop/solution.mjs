// Sends a bank statement to Noryo. It bills each row once, whatever fails.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const { NORYO_BASE_URL = 'http://127.0.0.1:4820', NORYO_API_KEY = 'sim_test_default' } = process.env;
const MAX_ATTEMPTS = 4;
const TIMEOUT_MS = 2000;

const statement = [
  { id: 'row-1001', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' },
  { id: 'row-1002', descriptor: 'CB MONOPRIX 12/03', amount: '12.40', currency: 'EUR' },
  { id: 'row-1003', descriptor: 'PAYPAL *SPOTIFY', amount: '10.99', currency: 'EUR' },
];

async function enrich({ id, descriptor, amount, currency }) {
  // Made once, outside the loop: every attempt is the same request under the same key.
  const key = randomUUID();
  // The row's own id outlives the key, and recognises a statement that is imported again.
  const body = JSON.stringify({ descriptor, amount, currency, external_transaction_id: id });

  for (let attempt = 1; ; attempt += 1) {
    const { status, text, retryAfterMs = 0, requestId = 'no request id' } = await send(key, body);
    if (status === 200) return JSON.parse(text);
    console.error(`attempt ${attempt}: ${status ?? text} (${requestId})`);

    // A refusal is final. Anything else may or may not have been billed, and only a retry can tell.
    if (status >= 400 && status < 500) throw new Error(`refused: ${text}`);
    if (attempt === MAX_ATTEMPTS) throw new Error('no attempt succeeded');
    const backoffMs = 100 * 2 ** attempt * (0.5 + Math.random() / 2);
    await sleep(Math.max(backoffMs, retryAfterMs));
  }
}

async function send(key, body) {
  try {
    const response = await fetch(`${NORYO_BASE_URL}/merchant/v1/enrichments`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${NORYO_API_KEY}`, 'Content-Type': 'application/json', 'Idempotency-Key': key },
      body,
      // A new signal for each attempt. It also covers reading the body.
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return {
      status: response.status,
      text: await response.text(),
      retryAfterMs: parseRetryAfter(response.headers.get('Retry-After')),
      requestId: response.headers.get('Noryo-Request-Id') ?? undefined,
    };
  } catch (error) {
    return { text: error.message };
  }
}

// Retry-After is a number of seconds, or a date.
function parseRetryAfter(value) {
  if (value === null) return 0;
  return /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now() || 0;
}

for (const row of statement) {
  try {
    const { merchant } = await enrich(row);
    console.log(`${row.id}: ${merchant?.name}`);
  } catch (error) {
    console.error(`${row.id}: ${error.message}`);
    process.exitCode = 1;
  }
}
