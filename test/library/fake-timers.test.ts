import { afterEach, expect, test, vi } from 'vitest';
import { startSimulator } from '../../src/library/index.ts';

afterEach(() => vi.useRealTimers());

test.each([
  [30_000, []],
  [20_000, ['retry-after-ignored']],
  [0, ['retry-after-ignored']],
])('told to wait 30 s, a client whose fake timers move %i ms earns %j', async (ms, mistakes) => {
  vi.useFakeTimers();
  await using sim = await startSimulator();
  await sim.inject('contention', { retryAfter: '30s' });
  const request = {
    method: 'POST',
    headers: { 'Idempotency-Key': 'k' },
    body: '{"descriptor":"LIDL","external_transaction_id":"a"}',
  };
  const send = async () => (await fetch(`${sim.url}/merchant/v1/enrichments`, request)).text();
  // Time that passes before the failure is no pause.
  vi.advanceTimersByTime(60_000);
  await send();
  vi.advanceTimersByTime(ms);
  await send();
  expect((await sim.report()).findings.map(({ mistake }) => mistake)).toEqual(mistakes);
});
