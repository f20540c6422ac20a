// .ci/check-new-node compiles and runs this with the oldest vitest that we support, and with the newest.
import { test, testClient } from 'noryo-sim/vitest';
import { expect } from 'vitest';

const withClient = test.extend<{ create: () => Promise<number> }>({
  create: async ({ sim }, use) => {
    const request = { method: 'POST', headers: { 'Idempotency-Key': 'k' }, body: '{"descriptor":"LIDL"}' };
    await use(async () => (await fetch(`${sim.url}/merchant/v1/enrichments`, request)).status);
  },
});
const faulty = withClient.extend({ simOptions: { seed: 7, faults: ['settled-500'] } });

test.extend({ simOptions: { seed: 5 } })('simOptions reach the simulator', ({ sim }) => {
  expect(sim.seed).toBe(5);
});

faulty('they reach a fixture that was defined before them', async ({ sim, create }) => {
  expect([await create(), await create()]).toEqual([500, 200]);
  await expect(sim).toHaveBilled(1);
  // @ts-expect-error Units are a number.
  await expect(expect(sim).toHaveBilled('two')).rejects.toThrow('seed 7');
});

faulty.extend<{ other: number }>({ other: 1 })('they outlast a later extend', ({ sim, other }) => {
  expect([sim.seed, other]).toEqual([7, 1]);
});

faulty.extend({ simOptions: { seed: 8 } })('the last ones win', ({ sim }) => {
  expect(sim.seed).toBe(8);
});

withClient('they do not reach the test that was extended', async ({ create }) => {
  expect(await create()).toBe(200);
});

// Without TLS, `untrusted-certificate` is skipped.
testClient(
  async ({ url, signal }) => {
    const request = { method: 'POST', headers: { 'Idempotency-Key': 'k' }, body: '{"descriptor":"LIDL"}', signal };
    const send = () => fetch(`${url}/merchant/v1/enrichments`, request);
    if (!(await send()).ok && !(await send()).ok) throw new Error('no attempt succeeded');
  },
  { scenario: ['settled-500', 'untrusted-certificate'] },
);
