// ky 1 or 2, set up for Noryo.
//   noryo-sim check --no-results -- node examples/clients/ky.mjs
import { randomUUID } from 'node:crypto';
import ky from 'ky';

// A whole URL, since ky 1's prefixUrl option is ky 2's prefix.
const ENRICHMENTS = `${process.env.NORYO_BASE_URL}/merchant/v1/enrichments`;

const noryo = ky.create({
  headers: { Authorization: `Bearer ${process.env.NORYO_API_KEY}` },
  // Short, to keep the trials quick. In production, size it by the latencies that you measure.
  timeout: 2000,
  retry: {
    limit: 4,
    methods: ['post'],
    statusCodes: [429, 500, 502, 503, 504],
    retryOnTimeout: true,
    // Only ever longer, so that the pauses outlast a deploy.
    jitter: (ms) => ms * (1 + Math.random() / 2),
  },
  // ky's timeout and retries end when fetch resolves. Reading the body here brings it under both.
  async fetch(request, init) {
    const response = await fetch(request, init);
    console.error(`${response.status}, request ${response.headers.get('Noryo-Request-Id') ?? 'unknown'}`);
    const text = await response.text();
    // A proxy's page may come with the status 200. Call it what it is, and ky retries it.
    const isProxyPage = response.ok && !response.headers.get('Content-Type')?.includes('json');
    return new Response(text, isProxyPage ? { status: 502 } : response);
  },
});

function enrich({ id, ...fields }) {
  const headers = { 'Idempotency-Key': randomUUID() };
  return noryo.post(ENRICHMENTS, { headers, json: { ...fields, external_transaction_id: id } }).json();
}

const result = await enrich({ id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' });
console.log(result.merchant?.name ?? result.status);
