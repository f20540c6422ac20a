// Sends a bank statement to Noryo. It works as long as nothing fails.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const { NORYO_BASE_URL = 'http://127.0.0.1:4820', NORYO_API_KEY = 'sim_test_default' } = process.env;
const MAX_ATTEMPTS = 5;

const statement = [
  { id: 'row-1001', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' },
  { id: 'row-1002', descriptor: 'CB MONOPRIX 12/03', amount: '12.40', currency: 'EUR' },
  { id: 'row-1003', descriptor: 'PAYPAL *SPOTIFY', amount: '10.99', currency: 'EUR' },
];

async function enrich(row) {
  const { descriptor, amount, currency } = row;
  const body = JSON.stringify({ descriptor, amount, currency });

  for (let attempt = 1; ; attempt += 1) {
    const { status, headers, content } = await send(randomUUID(), body);
    if (status === 200) return content;
    console.error(`attempt ${attempt}: ${status || content} (${headers.get('Noryo-Request-Id') ?? 'no request id'})`);

    if (attempt === MAX_ATTEMPTS) throw new Error('no attempt succeeded');
    const pauseMs = 100 * 2 ** attempt * (1 + Math.random() / 2);
    await sleep(pauseMs);
  }
}

// One attempt. The status is 0 if the connection broke, or if a 200 was not JSON, as a proxy's page is not.
async function send(key, body) {
  try {
    const response = await fetch(`${NORYO_BASE_URL}/merchant/v1/enrichments`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${NORYO_API_KEY}`, 'Content-Type': 'application/json', 'Idempotency-Key': key },
      body,
    });
    const { status, headers } = response;
    return { status, headers, content: status === 200 ? await response.json() : await response.text() };
  } catch (error) {
    return { status: 0, headers: new Headers(), content: error.message };
  }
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
