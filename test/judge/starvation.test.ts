import { expect, test } from 'vitest';
import { mayRestOnUnreadAnswers, StarvationWatch } from '../../src/check/starvation.ts';
import { judged } from './histories.ts';

test.each([
  ['a baseline that Noryo refused', [null, 'A 400', { exit: 1 }], false],
  ['a baseline that retried its refusal', [null, 'A 400, A 400', { exit: 1 }], false],
  ['a baseline that failed with no refusal', [null, 'A hang, A hang', { exit: 1 }], true],
  ['a client that timed out and gave up, with --results', ['A, B', 'A hang, A hang', { exit: 1, stores: '' }], true],
  ['the same, if it exits 0', ['A, B', 'A hang, A hang', { stores: '' }], false],
  ['a row that is missing after exit 0', ['A', 'A', { stores: '' }], false],
  ['a row that is stale after exit 0', ['A, ^A', 'A, ^A', { stores: 'A@1' }], false],
  ['a row that is stale after exit 1', ['A, ^A', 'A, ^A', { stores: 'A@1', exit: 1 }], true],
  [
    'a row that a service still lacked at the time limit',
    ['A', 'A killed, kill', { stores: '', run: { isService: true, stoppedBy: 'time-limit' } }],
    false,
  ],
  ['a refusal that was sent again', ['A', 'A 409, A 409', { exit: 1, strict: true }], true],
  ['an early retry', ['A', 'A date, A', { strict: true }], true],
  ['a result that came too late to be read', ['A', 'A 500, A', { exit: 1 }], true],
  [
    'a wait at the time limit',
    ['A', 'A hang', { hasOwnTimeLimit: true, exit: null, run: (hung) => ({ stoppedBy: 'time-limit', hung }) }],
    true,
  ],
  ['work left by exit 0 after a kill', ['A', 'A killed, kill, start', {}], false],
  ['a timeout, beside a row that was seen to be lost', ['A, B', 'A hang, A hang, B 500, B', { stores: 'A' }], false],
  ['a double bill', ['A', 'A hang, A hang, A key=x id=x', {}], false],
])('a stall of ours may explain %s: %s', (_title, history, isExplained) => {
  const watch = new StarvationWatch();
  watch.stop();
  const { judgement, verdict } = judged(...history);
  const leniency = { strict: history[2].strict };
  expect([verdict, watch.explains(judgement, leniency, 100)]).toEqual(['fail', false]);
  watch.noteStall(0, 10 ** 9);
  expect(watch.explains(judgement, leniency, 100)).toBe(isExplained);
});

test.each([
  ['an early retry', ['A', 'A date, A', { strict: true }], true],
  ['a refusal that was sent again', ['A', 'A 409, A 409', { exit: 1, strict: true }], true],
  ['a new key', ['A', 'A 500, A key=x', {}], false],
  ['an early retry beside a lost row', ['A', 'A date, A', { strict: true, stores: '' }], false],
])('an unread answer may explain %s', (_title, history, isExplained) => {
  const { judgement, verdict } = judged(...history);
  expect([verdict, mayRestOnUnreadAnswers(judgement, { strict: history[2].strict })]).toEqual(['fail', isExplained]);
});
