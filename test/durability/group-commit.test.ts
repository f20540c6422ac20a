import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_SCOPE } from '../../src/noryo/contract/credential.ts';
import { SqliteStore } from '../../src/noryo/store/sqlite-store.ts';

test('of settlements that share a commit, one that fails is undone and the others stand', async () => {
  const store = new SqliteStore();
  onTestFinished(() => store.close());
  const settle = (key) =>
    store.settlements.write(() => {
      store.saveKey(DEFAULT_SCOPE, { key, requestHash: '', response: '', settledMs: 0 });
      if (key === 'b') throw new Error('planted');
      return key;
    });
  const results = await Promise.allSettled(['a', 'b', 'c'].map(settle));
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual(['a', 'planted', 'c']);
  expect(['a', 'b', 'c'].filter((key) => store.findKey(DEFAULT_SCOPE, key))).toEqual(['a', 'c']);
});
