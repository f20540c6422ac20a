// axios with axios-retry, set up for Noryo.
//   noryo-sim check --no-results -- node examples/clients/axios.mjs
import { randomUUID } from 'node:crypto';
import axios from 'axios';
import axiosRetry, { exponentialDelay } from 'axios-retry';

// Short, to keep the trials quick. In production, size it by the latencies that you measure.
const TIMEOUT_MS = 2000;

const noryo = axios.create({
  baseURL: `${process.env.NORYO_BASE_URL}/merchant/v1`,
  headers: { Authorization: `Bearer ${process.env.NORYO_API_KEY}` },
  // Makes an error of a body that is no JSON, such as a proxy's page with the status 200.
  responseType: 'json',
  transitional: { silentJSONParsing: false },
});

// An interceptor runs again for each attempt: the right place for a timeout, and the wrong one for the key.
noryo.interceptors.request.use((config) => ({ ...config, signal: AbortSignal.timeout(TIMEOUT_MS) }));

const log = (response) => console.error(`request ${response?.headers['noryo-request-id'] ?? 'unknown'}`);
noryo.interceptors.response.use(
  (response) => {
    log(response);
    return response;
  },
  (error) => {
    log(error.response);
    throw error;
  },
);

axiosRetry(noryo, {
  retries: 4,
  // Anything but a final 4xx. A body that was cut short is an error whose response says 200.
  retryCondition: ({ response }) => !(response?.status >= 400 && response.status < 500 && response.status !== 429),
  // Backs off with jitter, or waits out Retry-After if that is longer.
  retryDelay: (retry, error) => exponentialDelay(retry, error, 125),
  // axios-retry skips the pause if it finds the last attempt's signal aborted.
  onRetry(_retry, _error, config) {
    config.signal = undefined;
  },
});

async function enrich({ id, ...fields }) {
  const headers = { 'Idempotency-Key': randomUUID() };
  return (await noryo.post('/enrichments', { ...fields, external_transaction_id: id }, { headers })).data;
}

const result = await enrich({ id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' });
console.log(result.merchant?.name ?? result.status);
