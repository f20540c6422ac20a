// Run by runners.test.ts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { create } from './calls.cjs';

test('with timers mocked before the import, calls are answered and delays keep real time', async (t) => {
  t.mock.timers.enable();
  const { startSimulator } = await import('noryo-sim');
  const sim = await startSimulator({ faults: [{ fault: 'slow-response', delay: '20ms' }] });
  t.after(() => sim.close());

  assert.equal(await create(sim), 200);
  assert.ok((await sim.attempts())[0].stepMs.delivery >= 20);
  await assert.rejects(sim.waitForAttempts(2, { wait: '5ms' }), /only 1 of 2/);
});
