import { expect, test } from 'vitest';
import { COFFEE, CREATE } from '../../support/simulator.ts';
import { capped, MIB } from './capped.ts';

test('a thousand rules that count per operation take bounded memory, and still count', async () => {
  const { control, create, flood, memory } = await capped();
  await control('POST', '/scenario', { faults: Array(1000).fill('engine-error:per=operation,skip=1') });
  const call = (index) => ({ path: CREATE, headers: { 'Idempotency-Key': `k${index}` }, body: JSON.stringify(COFFEE) });
  const before = await memory();
  expect(await flood(1000, call)).toEqual([200]);
  // A million counts, if all were kept, would take some 75 MiB.
  expect((await memory()) - before).toBeLessThan(45 * MIB);
  expect((await create({ key: 'last', body: {} })).status).toBe(400);
  expect((await create({ key: 'last' })).status).toBe(503);
});
