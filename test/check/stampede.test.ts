import { expect, test } from 'vitest';
import { checked, inProcess } from './in-process.ts';

/** Sends one row, and then nineteen at once. It retries each after the same pause. */
const crowd = (beforeTheRest) =>
  inProcess(async ({ env, post, sleep }) => {
    async function enrich(number) {
      const body = JSON.stringify({ descriptor: `SHOP ${number}`, external_transaction_id: `tx-${number}` });
      const call = { headers: { 'Idempotency-Key': `k${number}` }, body, timeoutMs: 20_000 };
      while ((await post(`${env.NORYO_BASE_URL}/merchant/v1/enrichments`, call)).status !== 200) await sleep(100);
    }
    const first = enrich(0);
    await beforeTheRest({ first, sleep });
    await Promise.all([first, ...Array.from({ length: 19 }, (_, index) => enrich(index + 1))]);
    return 0;
  });

test('a stall of the machine does not break up a crowd', async () => {
  const command = crowd(async ({ sleep }) => {
    await sleep(30);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900);
  });
  const { skipped, warned } = await checked('stampede', { command });
  expect([skipped, warned]).toEqual([[], { stampede: ['no-jitter'] }]);
});

test('a client that waits for its first answer makes no crowd', async () => {
  expect((await checked('stampede', { command: crowd(({ first }) => first) })).skipped).toEqual(['stampede']);
});
