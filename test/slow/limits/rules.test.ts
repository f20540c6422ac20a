import { expect, test } from 'vitest';
import { COFFEE, CREATE } from '../../support/simulator.ts';
import { capped } from './capped.ts';

test('a thousand rules that count per operation stay under the cap, and still count', async () => {
  const { control, create, flood } = await capped();
  await control('POST', '/scenario', { faults: Array(1000).fill('engine-error:per=operation,skip=1') });
  const call = (index) => ({ path: CREATE, headers: { 'Idempotency-Key': `k${index}` }, body: JSON.stringify(COFFEE) });
  expect(await flood(4000, call)).toEqual([200]);
  expect((await create({ key: 'last', body: {} })).status).toBe(400);
  expect((await create({ key: 'last' })).status).toBe(503);
}, 180_000);
