import { expect, test } from 'vitest';
import { judged } from './histories.ts';

test.each([
  ['saw', {}, []],
  ['timed out on', { 1: { clientSaw: { outcome: 'gave-up', status: null } } }, ['billed-twice']],
])('a second refresh, after an empty one that the client %s', (_title, changes, mistakes) => {
  const { judgement } = judged('A, ^A', 'A, ^A empty, ^A key=again', { changes });
  expect(judgement.breaks.map(({ mistake }) => mistake).filter((name) => name === 'billed-twice')).toEqual(mistakes);
});
