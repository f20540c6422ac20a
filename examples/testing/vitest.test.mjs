// npx vitest run --root examples/testing
import { test, testClient } from 'noryo-sim/vitest';
import { expect } from 'vitest';
import { coffee, enrich } from './enrich.cjs';

testClient((context) => enrich(context, coffee));

test('a 500 that was billed is not billed again', async ({ sim }) => {
  await sim.inject('settled-500');
  await enrich(sim, coffee);
  await expect(sim).toHaveBilled(1);
});

test('one transaction is billed behind a 500, and the next meets contention', async ({ sim }) => {
  await sim.inject('settled-500');
  await sim.inject('contention', { retryAfter: '1s' });
  await enrich(sim, coffee);
  await enrich(sim, { ...coffee, external_transaction_id: 'tx-2' });
  await expect(sim).toHaveAnswered([500, 200, 503, 200]);
  await sim.verify();
});

test('two workers that import the same row are billed once', async ({ sim }) => {
  const hold = await sim.inject('hold', { at: 'settlement', times: 2 });
  const workers = Promise.all([enrich(sim, coffee), enrich(sim, coffee)]);
  await sim.waitForAttempts(2);
  await hold.release();
  await workers;
  await expect(sim).toHaveBilled(1);
});
