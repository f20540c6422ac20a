import { expect, test } from 'vitest';
import { storeDown, writeRefused } from '../../src/check/trials/store.ts';

const write = (toStore) => ({ kind: 'a', family: 'a', label: 'INSERT', toStore, afterCalls: 1 });

test.each([
  ['writes through the relay, untraced', { steps: [write('relayed')], whyUntraced: 'it needs strace.' }, /^$/],
  ['is seen to write nothing', {}, /^$/],
  ['is seen to write past the relay', { steps: [write('direct')] }, /past our relay/],
  ['connects, and may write where we cannot see', { whyUntraced: 'it needs strace.' }, /past it, it needs strace/],
])('the doubts about a client that %s', (_title, known, doubt) => {
  const listing = { steps: [], hasConnected: true, whyUntraced: null, unrelayed: [], ...known };
  for (const trial of [writeRefused, storeDown]) expect(trial.plan({ listing }).doubts.join()).toMatch(doubt);
});
