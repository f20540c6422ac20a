import { afterEach, expect, test, vi } from 'vitest';
import { startSimulator } from '../../src/library/index.ts';
import { client } from '../support/simulator.ts';

afterEach(() => vi.useRealTimers());

test.each([
  [30_000, []],
  [20_000, ['retry-after-ignored']],
  [0, ['retry-after-ignored']],
])('told to wait 30 s, a client whose fake timers move %i ms earns %j', async (ms, mistakes) => {
  vi.useFakeTimers();
  await using sim = await startSimulator();
  await sim.inject('contention', { retryAfter: '30s' });
  // Not with fetch: on Node 26 it waits for setImmediate, which is faked, to use a connection again.
  const send = () => client(sim).create({ key: 'k', id: 'a' });
  // Time that passes before the failure is no pause.
  vi.advanceTimersByTime(60_000);
  await send();
  vi.advanceTimersByTime(ms);
  await send();
  expect((await sim.report()).findings.map(({ mistake }) => mistake)).toEqual(mistakes);
});
