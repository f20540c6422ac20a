// Not to be copied: each library as it comes, and with only its plainest retry options. docs/clients.md has the results.
//   noryo-sim check --suite basic --jobs 3 --time-limit 20s -- node examples/clients/defaults.mjs got
import { randomUUID } from 'node:crypto';

const url = `${process.env.NORYO_BASE_URL}/merchant/v1/enrichments`;
const headers = { Authorization: `Bearer ${process.env.NORYO_API_KEY}`, 'Idempotency-Key': randomUUID() };
const json = { external_transaction_id: 'tx-1', descriptor: 'SQ *BLUE BOTTLE 0421', amount: '4.50', currency: 'USD' };

const load = async (name) => (await import(name)).default;

async function withAxiosRetry(retryOptions, options) {
  const axios = await load('axios');
  (await load('axios-retry'))(axios, retryOptions);
  return axios.post(url, json, { headers, ...options });
}

const CLIENTS = {
  fetch: async () => (await fetch(url, { method: 'POST', headers, body: JSON.stringify(json) })).json(),
  axios: async () => (await load('axios')).post(url, json, { headers }),
  'axios-retry': () => withAxiosRetry(),
  got: async () => (await load('got')).post(url, { headers, json }).json(),
  ky: async () => (await load('ky')).post(url, { headers, json }).json(),

  'axios-retry-post': async () =>
    withAxiosRetry(
      {
        retryCondition: ({ response }) => !response || response.status >= 500,
        retryDelay: (await load('axios-retry')).exponentialDelay,
      },
      { timeout: 2000 },
    ),
  'got-post': async () =>
    (await load('got')).post(url, { headers, json, timeout: { request: 2000 }, retry: { methods: ['POST'] } }).json(),
  'ky-post': async () =>
    (await load('ky')).post(url, { headers, json, timeout: 2000, retry: { methods: ['post'] } }).json(),
};

const client = CLIENTS[process.argv[2]];
if (!client) throw new Error(`Name one of: ${Object.keys(CLIENTS).join(', ')}`);
await client();
