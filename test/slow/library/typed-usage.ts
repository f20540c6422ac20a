// Compiled against the built types by built-package.test.ts, and never run.
import { type Simulator, startSimulator } from 'noryo-sim';
import { test } from 'noryo-sim/vitest';
import { expect } from 'vitest';

await using sim: Simulator = await startSimulator({ faults: ['hang', { fault: 'hold', at: 'delivery' }] });
await sim.inject('slow-engine', { delay: '3s', times: 2, probability: '30%', match: { key: 'k*' } });
await sim.inject('contention', { retryAfterAs: 'date' });

// @ts-expect-error There is no such fault.
await sim.inject('setled-500');
// @ts-expect-error The option belongs to other faults.
await sim.inject('hang', { delay: '3s' });
// @ts-expect-error A duration needs its unit.
await sim.inject('slow-engine', { delay: 3 });
// @ts-expect-error There is no such choice.
await sim.inject('drop-response', { close: 'abrupt' });
// @ts-expect-error The same holds for start-up rules.
await startSimulator({ faults: [{ fault: 'hang', at: 'engine' }] });

test('the fixture and the matchers are typed', async ({ sim: own }) => {
  await expect(own).toHaveBilled(1);
  // @ts-expect-error Units are a number.
  await expect(own).toHaveBilled('1');
});
