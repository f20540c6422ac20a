import { expect, test } from 'vitest';
import { checked, inProcess } from './in-process.ts';

const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function enrich({ env, post }, number, timeoutMs = 20_000) {
  const body = JSON.stringify({ descriptor: `SHOP ${number}`, external_transaction_id: `tx-${number}` });
  const call = { headers: { 'Idempotency-Key': `k${number}` }, body, timeoutMs };
  return post(`${env.NORYO_BASE_URL}/merchant/v1/enrichments`, call);
}

/** Sends one row, and then nineteen at once. It retries each after the same pause. */
const crowd = (beforeTheRest) =>
  inProcess(async (io) => {
    async function finish(number) {
      while ((await enrich(io, number)).status !== 200) await io.sleep(100);
    }
    const first = finish(0);
    await beforeTheRest({ first, sleep: io.sleep });
    await Promise.all([first, ...Array.from({ length: 19 }, (_, index) => finish(index + 1))]);
    return 0;
  });

test('a stall of the machine does not break up a crowd', async () => {
  const command = crowd(async ({ sleep }) => {
    await sleep(30);
    stall(900);
  });
  const { skipped, warned } = await checked('stampede', { command });
  expect([skipped, warned]).toEqual([[], { stampede: ['no-jitter'] }]);
});

test('a client that waits for its first answer makes no crowd', async () => {
  expect((await checked('stampede', { command: crowd(({ first }) => first) })).skipped).toEqual(['stampede']);
});

test('the gathering of a crowd ends at a timeout, so that it does not use up the retries', async () => {
  const lastStatuses = new Set();
  const command = inProcess(async (io) => {
    let answer = {};
    for (const timeoutMs of [120, 120, 120, 120, 20_000])
      if (answer.status !== 200) answer = await enrich(io, 0, timeoutMs).catch(() => ({}));
    lastStatuses.add(answer.status);
    return 0;
  });
  await checked('stampede', { command });
  expect([...lastStatuses]).toEqual([200]);
});

test.each([
  ['that only a stall kept from retrying early', () => stall(1050), 'inconclusive'],
  ['whose short pause a stall made long', (io) => io.sleep(250).then(() => stall(800)), 'inconclusive'],
  ['that waits', (io) => io.sleep(1050), 'pass'],
])('a pass needs a wait that was seen: a client %s', async (_title, pause, verdict) => {
  const command = inProcess(async (io) => {
    while ((await enrich(io, 0)).status !== 200) await pause(io);
    return 0;
  });
  expect((await checked(['contention:retryAfter=1s'], { command })).last.verdict).toBe(verdict);
});
