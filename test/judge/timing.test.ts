import { expect, test } from 'vitest';
import { journalReport } from '../../src/judge/findings/journal-report.ts';
import { historyOf } from '../../src/judge/history.ts';
import { judge } from '../../src/judge/judge.ts';
import { operationsOf } from '../../src/judge/operations.ts';

// Journals are written out here, since real clients cannot keep time to the millisecond.
const ANSWERS = {
  ok: { outcome: 'answer', status: 200 },
  error: { outcome: 'answer', status: 503, code: 'engine_error' },
  busy: { outcome: 'answer', status: 503, code: 'busy', retryAfterMs: 3000 },
  reset: { outcome: 'reset', status: null },
  timeout: { outcome: 'gave-up', status: null },
};

/** Each row is when an attempt arrived, what the client saw, how long that took, and anything else. */
function journal(...rows) {
  return rows.map(([arrivedMs, answer, afterMs = 1, rest = {}], sequence) => ({
    sequence,
    requestId: `req_${sequence}`,
    workspace: 'default',
    environment: 'test',
    route: 'create',
    path: '/',
    headers: {},
    body: '{}',
    key: 'k1',
    transactionId: 'tx-1',
    descriptor: 'A',
    requestHash: 'r',
    inputHash: 'i',
    arrivedMs,
    clockMs: arrivedMs,
    state: 'finished',
    faults: [],
    effects: [],
    units: 0,
    clientSaw: { retryAfterMs: null, ...ANSWERS[answer], afterMs },
    noryoDid: { outcome: 'failed', code: null, afterMs },
    ...rest,
  }));
}

const mistakesIn = (attempts, options?) =>
  journalReport({ attempts, dropped: 0, strays: [], rules: [], units: 0 }, options).findings.map(
    ({ mistake }) => mistake,
  );
const every = (gapMs, count, answer) => Array.from({ length: count }, (_, index) => [index * gapMs, answer]);

test.each([
  [
    '51 ms early',
    [
      [0, 'busy'],
      [2950, 'ok'],
    ],
    ['retry-after-ignored'],
  ],
  [
    '50 ms early',
    [
      [0, 'busy'],
      [2951, 'ok'],
    ],
    [],
  ],
  [
    'early, counted from a late answer',
    [
      [0, 'busy', 2000],
      [3500, 'ok'],
    ],
    ['retry-after-ignored'],
  ],
  [
    'early, and later for another reason',
    [
      [0, 'busy'],
      [5, 'error'],
      [4000, 'ok'],
    ],
    ['retry-after-ignored'],
  ],
  [
    'a hedge that arrived before the answer',
    [
      [0, 'busy', 500],
      [200, 'ok', 400],
    ],
    [],
  ],
  [
    'a twin just behind, and then the true retry',
    [
      [0, 'busy'],
      [2, 'ok'],
      [3005, 'ok'],
    ],
    [],
  ],
  [
    'twins that are both told to wait',
    [
      [0, 'busy'],
      [2, 'busy'],
      [3005, 'busy'],
      [3007, 'busy'],
    ],
    ['abandoned'],
  ],
  [
    'a backoff of its own, which outgrows the wait',
    [
      [0, 'busy'],
      [1000, 'busy'],
      [4100, 'ok'],
    ],
    ['retry-after-ignored'],
  ],
  [
    'the same, whose first retry is at once',
    [
      [0, 'busy'],
      [2, 'busy'],
      [4000, 'ok'],
    ],
    ['retry-after-ignored'],
  ],
  [
    'the same, told three times',
    [
      [0, 'busy'],
      [1000, 'busy'],
      [4100, 'busy'],
      [13_000, 'ok'],
    ],
    ['retry-after-ignored'],
  ],
  ['five retries 19 ms after a failure', [...every(20, 5, 'error'), [100, 'ok']], ['retry-storm']],
  ['five retries 20 ms after a failure', [...every(21, 5, 'error'), [105, 'ok']], []],
  ['five instant retries of dead connections', [...every(2, 5, 'reset'), [10, 'ok']], ['retry-storm']],
  ['instant retries of timeouts', [...every(2, 9, 'timeout'), [18, 'ok']], []],
  [
    'a new key just before we see the client leave',
    [
      [0, 'timeout', 2010],
      [2000, 'ok', 1, { key: 'k2' }],
    ],
    ['key-changed'],
  ],
  [
    'a hedge under its own key',
    [
      [0, 'timeout', 2000],
      [200, 'ok', 1, { key: 'k2' }],
    ],
    [],
  ],
])('%s', (_title, rows, expected) => {
  expect(mistakesIn(journal(...rows))).toEqual(expected);
});

test('a retry under new identifiers is known by its input', () => {
  expect(mistakesIn(journal([0, 'error'], [1, 'error', 1, { key: 'k2', transactionId: 'tx-2' }]))).toEqual([
    'key-changed',
  ]);
});

test("an attempt with no id joins its key's operation, and a refresh keeps apart", () => {
  const attempts = journal([0, 'error'], [1, 'ok', 1, { route: 'refresh' }], [2, 'ok', 1, { transactionId: null }]);
  expect(operationsOf(attempts)[0].map(({ sequence }) => sequence)).toEqual([0, 2]);
});

test.each([
  ['one operation', () => ({})],
  ['one input', (index) => ({ key: `k${index}`, transactionId: null, units: 1 })],
  ['one key', (index) => ({ transactionId: `tx-${index}` })],
])('the work on %s grows no faster than the journal', (_title, fields) => {
  const readsFor = (count) => {
    let reads = 0;
    const counting = { get: (attempt, field) => ++reads && attempt[field] };
    const rows = Array.from({ length: count }, (_, index) => [index * 2, 'busy', 1, fields(index)]);
    mistakesIn(journal(...rows).map((attempt) => new Proxy(attempt, counting)));
    return reads;
  };
  expect(readsFor(2000) / readsFor(200)).toBeLessThan(11);
});

const shuffled = (index) => (index * 7) % 20;

test.each([
  ['at one instant, in any order', 20, (index) => 500 + shuffled(index) / 4, 1],
  ['one after another, in the order of their failures', 20, (index) => 500 + 4 * index, 1],
  ['over the same time, but shuffled', 20, (index) => 500 + 4 * shuffled(index), 0],
  ['in order, but well apart', 20, (index) => 500 + 30 * index, 0],
  ['at one instant, and just eight of them', 8, () => 500, 1],
  ['in file, and as slowly as they were first sent', 20, (index) => 500 + 11 * index, 1],
  ['in file, with a stall of the machine halfway', 20, (index) => 500 + index + (index > 9 ? 600 : 0), 1],
  ['in file, but far more slowly', 20, (index) => 500 + 14 * index, 0],
  ['well apart, the last first', 20, (index) => 1100 - 30 * index, 0],
  ['at one instant, but only seven of them', 7, () => 500, 0],
])('a crowd whose retries come %s', (_title, count, retryMs, findings) => {
  const rows = Array.from({ length: count }, (_, index) => ({ key: `k${index}`, transactionId: `tx-${index}` }));
  const effects = [{ effect: 'failed' }, { effect: 'held', point: 'delivery' }];
  const retries = rows.map((row, index) => [1000 + retryMs(index), 'ok', 1, row]).sort(([one], [other]) => one - other);
  const attempts = journal(
    ...rows.map((row, index) => [1000 + index, 'error', 250 - index, { ...row, effects }]),
    ...retries,
  );
  const runs = [{ attempts, exitCode: 0, stoppedBy: null, hung: [], runaway: [] }];
  expect(mistakesIn(attempts)).toEqual([]);
  expect(judge(historyOf({ attempts, runs })).breaks).toMatchObject(Array(findings).fill({ mistake: 'no-jitter' }));
});
