// got 14 or 16, set up for Noryo.
//   noryo-sim check --no-results -- node examples/clients/got.mjs
import { randomUUID } from 'node:crypto';
import got from 'got';

const noryo = got.extend({
  prefixUrl: `${process.env.NORYO_BASE_URL}/merchant/v1`,
  headers: { Authorization: `Bearer ${process.env.NORYO_API_KEY}` },
  // For each attempt, body included. Short, to keep the trials quick: size yours by the latencies that you measure.
  timeout: { request: 2000 },
  retry: {
    limit: 3,
    methods: ['POST'],
    statusCodes: [429, 500, 502, 503, 504],
    // got's own jitter is 100 ms at most. A delay of 0 means no retry, and stays 0.
    calculateDelay: ({ computedValue }) => computedValue * (1 + Math.random() / 4),
    // got 16 has a code of its own for a body that is cut short, and does not retry it unless told.
    errorCodes: [...got.defaults.options.retry.errorCodes, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH'],
    // Otherwise got gives up when Retry-After is longer than the timeout.
    maxRetryAfter: 60_000,
  },
  hooks: {
    afterResponse: [
      (response) => {
        console.error(`${response.statusCode}, request ${response.headers['noryo-request-id'] ?? 'unknown'}`);
        // A proxy's page may come with the status 200. Call it what it is, and got retries it.
        if (response.statusCode === 200 && !response.headers['content-type']?.includes('json'))
          response.statusCode = 502;
        return response;
      },
    ],
  },
});

function enrich({ id, ...fields }) {
  const headers = { 'Idempotency-Key': randomUUID() };
  return noryo.post('enrichments', { headers, json: { ...fields, external_transaction_id: id } }).json();
}

const result = await enrich({ id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' });
console.log(result.merchant?.name ?? result.status);
