import { expect, test } from 'vitest';
import { elapsedMs } from '../../../src/base/time/real-time.ts';
import { progressOf } from '../../../src/check/run/progress.ts';
import { backsOff, RunawayWatch } from '../../../src/check/run/runaway-watch.ts';
import { Teardown } from '../../../src/check/teardown.ts';
import { judged, play } from '../../judge/histories.ts';

const progress = (steps) =>
  progressOf(
    () => judged('A, ^A, B', steps).judgement.record,
    () => false,
  );

test.each([
  ['', { isUndone: true, hasRefusal: false, workLeft: 6, isCalling: false }],
  ['A 503', { isUndone: true, hasRefusal: false, workLeft: 5 }],
  ['A, B 503!', { isUndone: true, hasRefusal: false, workLeft: 3 }],
  ['A, ^A, B 409', { isUndone: false, hasRefusal: true, workLeft: 0 }],
  ['A, ^A, B, C 503', { isUndone: true, workLeft: 0 }],
  ['A, B 503', { longestBackoffMs: 0 }],
  ['A 503, B 503, A 503, +700, A 503, A', { longestBackoffMs: 700 }],
  ['A 503, A, B 503', { longestBackoffMs: 0 }],
])('after %j, the work stands at %j', (steps, expected) => {
  const known = progress(steps);
  expect(Object.fromEntries(Object.keys(expected).map((name) => [name, known[name]]))).toEqual(expected);
});

test('the latest Retry-After that can be sat out is counted from its answer', () => {
  const [beforeMs, leftMs, afterMs] = [elapsedMs(), progress('A hour, B date, B').retryAfterLeftMs, elapsedMs()];
  expect(leftMs + beforeMs).toBeLessThanOrEqual(3201);
  expect(leftMs + afterMs).toBeGreaterThanOrEqual(3201);
});

test.each([
  ['A', 'A 503, A 503, A 503', 3],
  ['A', 'A 503, A 503, B 503, B 503', 0],
  ['A, A', 'A 503, A 503, A 503, A 503, A 503', 5],
  ['A', 'A key=1 id=1 503, A key=2 id=2 503, A key=3 id=3 503', 3],
  ['A, B', 'A key=1 id=1 503, B key=2 id=2 503, A key=3 id=3 503', 0],
  ['A, A2', 'A key=1 id=1 503, A key=2 id=2 503, A key=3 id=3 503', 0],
  ['', 'A key=1 id=1 503, A key=2 id=2 503, A key=3 id=3 503', 0],
  ['', 'A key=1 id=-, A key=2 id=-, A key=3 id=-', 0],
  ['', 'A key=- id=1, A key=- id=2, A key=- id=3', 0],
  ['', 'A key=- id=- 400, A key=- id=- 400, A key=- id=- 400', 3],
  ['', 'A key=k id=-, B key=k id=-, C key=k id=-', 0],
])('with two attempts allowed and a baseline of %j, %s runs away at %i', (usual, steps, place) => {
  const watch = new RunawayWatch(2, play(usual).attempts);
  const { attempts } = play(steps);
  const noted = attempts.map((attempt) => watch.note(attempt));
  expect([noted.findIndex(Boolean) + 1, noted.find(Boolean)?.length ?? 0]).toEqual([place, place]);
  watch.forget();
  expect(watch.note(attempts[0])).toBeUndefined();
});

test('one pause of 100 ms is a backoff', () => {
  expect(['A, +99, A, +1, A', 'A, +1, A, +100, A'].map((steps) => backsOff(play(steps).attempts))).toEqual([
    false,
    true,
  ]);
});

test('set-up unwinds in reverse, all of it, and the first error is the one that is thrown', async () => {
  const [teardown, undone] = [new Teardown(), []];
  teardown.add(() => undone.push('first'));
  teardown.add(() => Promise.reject(new Error('in the teardown')));
  teardown.add(async () => undone.push('last'));
  await expect(teardown.after(() => Promise.reject(new Error('in the work')))).rejects.toThrow('in the work');
  expect(undone).toEqual(['last', 'first']);
});
