// Sends a bank statement to Noryo. It works on a good day.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const { NORYO_BASE_URL = 'http://127.0.0.1:4820', NORYO_API_KEY = 'sim_test_default' } = process.env;
const MAX_ATTEMPTS = 4;

const statement = [
  { id: 'row-1001', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' },
  { id: 'row-1002', descriptor: 'CB MONOPRIX 12/03', amount: '12.40', currency: 'EUR' },
  { id: 'row-1003', descriptor: 'PAYPAL *SPOTIFY', amount: '10.99', currency: 'EUR' },
];

async function enrich({ descriptor, amount, currency }) {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt += 1) {
    try {
      const response = await fetch(`${NORYO_BASE_URL}/merchant/v1/enrichments`, {
        method: 'POST',
        headers: {
          Authorization: `Bearer ${NORYO_API_KEY}`,
          'Content-Type': 'application/json',
          'Idempotency-Key': randomUUID(),
        },
        body: JSON.stringify({ descriptor, amount, currency }),
      });
      if (response.ok) return await response.json();
      console.error(`attempt ${attempt}: ${response.status}`);
    } catch (error) {
      console.error(`attempt ${attempt}: ${error.message}`);
    }
    await sleep(100);
  }
  throw new Error('no attempt succeeded');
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
