// Each of these is meant to fail. runners.test.ts reads what vitest prints for them.
import { test, testClient } from 'noryo-sim/vitest';

const seeded = test.extend({ simOptions: { seed: 4711, faults: ['settled-500'] } });
const send = (url, key) =>
  fetch(`${url}/merchant/v1/enrichments`, {
    method: 'POST',
    headers: { 'Idempotency-Key': key },
    body: '{"descriptor":"LIDL"}',
  });

seeded('throws', async ({ sim }) => {
  await send(sim.url, 'thrown');
  throw new Error('my own error');
});

seeded('times out', ({ sim }) => send(sim.url, 'waited').then(() => new Promise(() => {})), 3000);

testClient(
  async ({ url }) => {
    process.stdout.write('the client ran\n');
    while (!(await send(url, crypto.randomUUID())).ok);
  },
  { scenario: ['settled-500', 'slow-engine'] },
);
