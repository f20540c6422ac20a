import { afterAll, describe, expect, vi } from 'vitest';
import { test } from '../../src/library/vitest.ts';
import { client } from '../support/simulator.ts';

test('the matchers hold for the bill and the attempts', async ({ sim }) => {
  await sim.inject('cut-body');
  for (const key of ['k1', 'k1', 'k2']) await client(sim).create({ key });
  await expect(sim).toHaveBilled(2);
  await expect(sim).toHaveBilled(1, { key: 'k1' });
  await expect(sim).not.toHaveBilled(3);
  await expect(sim).toHaveAttempts(3);
  await expect(sim).toHaveAnswered([null, 200], { key: 'k1' });
});

test('a matcher that fails shows the timeline', async ({ sim }) => {
  await sim.inject('settled-500');
  await client(sim).create({ key: 'k1' });
  await expect(expect(sim).toHaveBilled(0)).rejects.toThrow(/bill 0 units, got 1.*500 internal_error +settled/s);
  await expect(expect(sim).toHaveAttempts(2)).rejects.toThrow('got 1');
  await expect(expect(sim).toHaveAnswered([200])).rejects.toThrow('got [500]');
});

const forgetful = test.extend({ simOptions: { settings: { journalLimit: 1 } } });

forgetful('a count of attempts is refused, either way round, once the journal has dropped some', async ({ sim }) => {
  for (const key of ['k1', 'k2']) await client(sim).create({ key });
  await expect(expect(sim).toHaveAttempts(1)).rejects.toThrow('dropped 1');
  await expect(expect(sim).not.toHaveAttempts(2)).rejects.toThrow('dropped 1');
});

describe('the fixture', () => {
  const warn = vi.spyOn(console, 'warn');
  afterAll(() => warn.mockRestore());

  test('ends a test whose rule never fired', async ({ sim }) => {
    warn.mockClear().mockImplementation(() => {});
    await sim.inject('settled-500', { match: { descriptor: 'BLUE' } });
    await sim.inject('engine-error');
    expect((await client(sim).create({ key: 'k1' })).status).toBe(503);
  });

  test('has then warned of that rule alone', () => {
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/settled-500.* never fired.*SQ \*BLUE BOTTLE/)]]);
  });
});
