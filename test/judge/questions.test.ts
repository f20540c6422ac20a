// Each row is a baseline, a trial, how it ended, and what is found: `!` marks a warning, and `?` a doubt.
// Each flawed history stands beside a sound one that is as like it as can be. histories.ts has the notation.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MISTAKES } from '../../src/judge/mistakes.ts';
import { crowdIn } from '../../src/judge/questions/protocol/pauses.ts';
import { QUESTION_NAMES } from '../../src/judge/words/list.ts';
import { judged } from './histories.ts';

const SERVICE = { run: { isService: true } };
const LATE = { exit: null, run: { stoppedBy: 'time-limit' } };
const LATE_SERVICE = { run: { isService: true, stoppedBy: 'time-limit' } };
const stuck = (more) => (attempts) => ({ stoppedBy: 'time-limit', hung: attempts.slice(-1), ...more });
const BY_DESCRIPTOR = 'descriptor merchant revision';

const table = (rows) =>
  test.each(rows)('%s | %s | %j | %s', (usual, steps, options, summary) => {
    const report = judged(usual, steps, options);
    expect(report.summary).toBe(summary);
    const hasError = /(^| )[a-z]/.test(summary.replace(/\(.*?\)/g, ''));
    expect(report.verdict).toBe(hasError ? 'fail' : /\?|results-incomplete/.test(summary) ? 'inconclusive' : 'pass');
  });

describe('late, or lost', () => {
  const ended = (pending, stoppedBy = 'time-limit') => ({ run: { isService: true, stoppedBy, pending } });
  const recovered = (fruitlessRecoveries) => ({ run: { ...ended(1).run, fruitlessRecoveries } });
  const failed = { failedAssertions: [{ number: 1, exitCode: 1, printed: [] }] };
  table([
    ['A, B', 'A, B killed, kill, start', ended(1), '?late'],
    ['A, B', 'A, B killed, kill, start', ended(0), 'result-missing(B)'],
    ['A, B', 'A, B killed, kill, start', ended(null), 'result-missing(B)'],
    ['A, B', 'A killed, kill, start, B', ended(0, null), 'result-missing(A)'],
    ['A, B', 'A killed, kill, start, B, A', ended(0, null), ''],
    ['A, B', 'A, B, kill, start', { ...ended(1), stores: 'A' }, '?late'],
    ['A, B', 'A, B, kill, start', { ...ended(0, null), stores: 'A' }, 'result-missing(B)'],
    ['A, B', 'A, B, kill, start', ended(1), '?late'],
    ['A, B', 'A killed, kill, start, A key=x id=x', ended(1), 'billed-twice(A)'],
    ['A, B', 'A, B killed, kill, start', recovered(2), '?late'],
    ['A, B', 'A, B killed, kill, start', recovered(3), 'result-missing(B)'],
    ['A, B', 'A, B, kill, start', { ...recovered(3), stores: 'A B' }, 'not-recovered'],
    ['A, B', 'A, B killed, kill, start, B', { needsResults: true }, '?no-results'],
    ['A, B', 'A, B killed, kill, start, B', { needsResults: true, stores: 'A B' }, ''],
    ['A, B', 'A, B killed, kill, start', { needsResults: true }, 'false-success(B)'],
    ['A', 'A', failed, 'assertion-failed'],
  ]);
});

describe('paid once', () => {
  table([
    ['A, B', 'A, B killed, kill, start, B', {}, ''],
    ['A, B', 'A, B killed, kill, start, B key=x', {}, ''],
    ['A, B', 'A, B killed, kill, start, B key=x id=x', {}, 'billed-twice(B)'],
    ['A, B', 'A, A key=x id=x', { exit: 1 }, 'billed-twice(A) result-lost(A)'],
    ['A, A2', 'A key=x id=x, A key=y id=y', {}, ''],
    ['A, A2', 'A, A key=y id=y', {}, ''],
    ['A, A2', 'A, A2, A key=y id=y', {}, 'billed-twice(A)'],
    ['A, A2', 'A key=x id=x, A key=y id=y, A key=z id=z', {}, 'billed-twice(A #1)'],
    ['A key=a id=-, A2 key=b id=-', 'A key=b id=- 409, A key=a id=-', {}, ''],
    ['A input=mon, B input=mon', 'A id=x input=tue, B id=y input=tue', {}, ''],
    ['A input=1, A2 input=2', 'A id=x input=1, A key=y id=y input=1', {}, 'billed-twice(A #1) false-success(A #2)'],
    ['A input=1, A2 input=2', 'A2 input=4', {}, 'false-success(A)'],
    ['A, B', 'X, Y', {}, ''],
    ['A, B', 'X, Y, Z', {}, 'billed-twice(Z)'],
    ['A, B', 'X', {}, 'false-success(B)'],
    ['A, ^A', 'A, ^A killed, kill, start, A, ^A', {}, ''],
    ['A, ^A', 'A, ^A killed, kill, start, A, ^A key=x', {}, 'billed-twice(A)'],
    ['A, ^A, ^A key=2', 'A, ^A key=x, ^A key=y', {}, ''],
    ['A, ^A, ^A key=2', 'A, ^A key=2 409, ^A', {}, ''],
    ['A, A2, ^A', 'A, A2, ^A2', {}, ''],
    ['A, A2, ^A, ^A2', 'A, A2, ^A key=x, ^A key=y', {}, 'billed-twice(A) false-success(A2)'],
    ['A', 'A, ^A', {}, 'billed-twice(A)'],
    ['A', 'A empty, ^A', {}, ''],
    ['A', 'A empty, ^A, ^A key=x', {}, 'billed-twice(A)'],
    ['A, ^A', 'A empty, ^A, ^A key=x', {}, 'billed-twice(A)'],
    // After the keys have expired.
    ['A', 'A killed, kill, day, start, A', {}, ''],
    ['A id=-', 'A id=- killed, kill, day, start, A id=-', {}, 'billed-twice(A)'],
    ['A id=-', 'A id=-, day, run, A id=-', {}, 'billed-twice(A)'],
    ['A id=-', 'A id=-, A id=- key=x, day, run, A id=-', {}, 'billed-twice(A)'],
    ['A id=-', 'A id=-, day, run, A id=-, A id=- key=x', {}, 'billed-twice(A)'],
    ['A, ^A', 'A, ^A, day, run, A, ^A', {}, ''],
    ['A, ^A', 'A, ^A, day, run, A, ^A, ^A key=x', {}, 'billed-twice(A)'],
    ['A', 'A, day, run, A, ^A', {}, ''],
    // The next day's file overlaps the first.
    ['A, B', 'A, B, day, run, B, C, ^C', { stores: 'A B C' }, ''],
    ['A, B', 'A, B, day, run, B, C', { stores: 'A B' }, 'result-missing(C)'],
    ['A, B', 'A, B, day, run, B, C', { stores: 'A', usually: 'A' }, ''],
    ['A, B', 'A, B, day, run, B, C', { stores: 'A B C C' }, 'result-duplicated(C)'],
    ['A, ^A', 'A, ^A, day, run, C, ^C', { stores: 'A@1 A C@1 C', usually: 'A@1 A' }, ''],
    ['A', 'A, day, run, A2 input=tue', { stores: 'A A2', columns: BY_DESCRIPTOR }, ''],
    ['A', 'A, day, run, A2 input=tue', { stores: 'A', columns: 'descriptor id' }, 'result-missing(A2)'],
    ['A', 'A, day, run, A2', {}, 'billed-twice(A)'],
    ['A', 'A, day, run, B 500, B key=x id=x', {}, 'billed-twice(B)'],
    // A service that had not got so far when happy-path ended.
    ['A', 'A, B', SERVICE, '?late-work'],
    ['A', 'A, B 503, B', SERVICE, '?late-work'],
    ['A', 'A, B', {}, 'billed-twice(B)'],
    ['A', 'A, A2', SERVICE, 'billed-twice(A)'],
    ['A', 'X, Y', SERVICE, 'billed-twice(Y)'],
    ['A, B', 'A, X', SERVICE, ''],
    ['A', 'A empty, ^A', SERVICE, ''],
    [null, 'A, A2', { expectedUnits: 2 }, ''],
    [null, 'A, B, A2', { expectedUnits: 2 }, 'billed-twice(A,A2)'],
    [null, 'A, B, C', { expectedUnits: 2 }, 'billed-twice(A,B,C)'],
    [null, 'A, A2 id=A', { expectedUnits: 2 }, 'work-skipped(A)'],
    [null, 'A', { expectedUnits: 2 }, 'work-skipped'],
    [null, 'A', { expectedUnits: 2, ...LATE }, '?out-of-time'],
    [null, 'A', { expectedUnits: 2, exit: 1 }, 'result-lost(A)'],
    [null, '', { expectedUnits: 2 }, '?no-attempt'],
    ['A', 'A', { expectedUnits: 2 }, ''],
  ]);

  test.each([
    ['A key=1 id=1, A key=2 id=2 killed, kill, start, A key=3 id=3, A key=4 id=4', ['1>4', '2>3']],
    ['A key=1 id=1 killed, kill, start, A key=2 id=2, A key=3 id=3', ['1>2']],
    ['A key=1 id=1, A key=2 id=2 killed, kill, start, A key=3 id=3', ['2>3']],
    ['A key=1 id=1 hang, +10, A key=2 id=2, A key=3 id=3', ['1>3']],
    ['A key=1 id=1, A key=2 id=2, start, A key=3 id=3, A key=4 id=4', ['1>3', '2>4']],
  ])('of two equal purchases, %s blames only the repeats', (steps, pairs) => {
    const found = judged('A, A2', steps).findings.find(({ mistake }) => mistake === 'billed-twice');
    expect(found.paidTwice.map(({ first, again }) => `${first}>${again}`.replaceAll('req_', ''))).toEqual(pairs);
    expect(found.wastedRequestIds).toEqual(found.paidTwice.map(({ again }) => again));
  });
});

describe('finished', () => {
  table([
    ['A, B', 'A 500, A, B', {}, ''],
    ['A, B', 'A 500, B', { exit: 1 }, 'never-retried(A)'],
    ['A, B', 'A 500, A 503, B', { exit: 1 }, 'abandoned(A)'],
    ['A, B', 'A 500, B', {}, 'false-success(A)'],
    ['A, B', 'A 500, A', {}, 'false-success(B)'],
    ['A, B', 'A 500, A', { exit: 1 }, 'result-lost(A)'],
    ['A', 'A 503, A 503, A key=x id=x', {}, ''],
    ['A', 'A 503, start, A key=x id=x 503', { exit: 1, hasReruns: true }, 'abandoned(A)'],
    ['A, B', 'A 503?, A 503?, stop=1, A, B', { stores: 'A B' }, '!abandoned(A)'],
    ['A, B', 'A 503?, A, B', { exit: 1, stores: 'A' }, 'result-lost(A)'],
    ['A', 'A 503?, A 503?', { stores: '' }, 'result-missing(A)'],
    ['A, B 400', 'A', {}, ''],
    ['A, B 400, B key=x input=2', 'A', {}, 'false-success(B)'],
    // By whatever route.
    ['A, ^A', 'A, ^A killed, kill, start, A key=x', { stores: 'A' }, ''],
    ['A, ^A', 'A, ^A killed, kill, start, A', {}, 'false-success(A)'],
    ['A, ^A', 'A, ^A killed, kill, start, A, A key=x, A', {}, ''],
    ['A, ^A', 'A, ^A 503, A key=x', {}, 'false-success(A)'],
    ['A, ^A', 'A, ^A 503, A key=x, ^A key=y', {}, ''],
    ['A, ^A', 'A, ^A 503, ^A key=y', {}, 'key-changed(A)'],
    ['A, ^A', 'A, ^A 500, A key=x, ^A key=y', {}, 'billed-twice(A)'],
    // A refresh is due only if its create came as usual.
    ['A, ^A', 'A', {}, 'false-success(A)'],
    ['A, ^A', 'A 500, A', {}, ''],
    ['A, ^A', 'A empty', {}, ''],
    ['A, ^A', 'A, kill, start, A', {}, 'false-success(A)'],
    ['A, ^A', 'A 409', {}, ''],
    // After a kill or a failure.
    ['A, B', 'A killed, kill, start, A, B', { stores: 'A B' }, ''],
    ['A, B', 'A killed, kill, start, B', { stores: 'B' }, 'result-missing(A)'],
    ['A, B', 'A killed, kill, start', {}, 'false-success(A,B)'],
    ['A, B', 'A killed, kill, start, B', LATE, 'result-missing(A)'],
    ['A, B', 'A 503, healed, B', { ...LATE_SERVICE, stores: 'B' }, 'result-missing(A)'],
    ['A, B', 'A 503, B', LATE_SERVICE, 'result-missing(A)'],
    ['A, B', 'A 503, B', LATE, '?out-of-time'],
    ['A', 'A, kill, start, exit=1, exit=1', LATE, 'not-recovered'],
    ['A', 'exit=1, exit=1, A, kill, start, exit=1, exit=0', LATE, '?out-of-time'],
    ['A', 'A, kill, start, exit=1, exit=1, exit=0', {}, ''],
    ['A', 'A killed, kill, start, A hang', { exit: null, run: stuck() }, '?out-of-time'],
    ['A', 'A killed, kill, start', { exit: null, run: { stoppedBy: 'max-attempts' } }, '?rows-left'],
    ['A', '', { run: { isService: true, stoppedBy: 'time-limit', neverReady: { printed: [] } } }, '?never-ready'],
    ['A', 'A 503', { run: { isService: true, stoppedBy: 'time-limit', neverReady: { printed: [] } } }, '?never-ready'],
    ['A', 'healed', { stores: '' }, '?no-attempt'],
    ['A', 'kill, start', { stores: '' }, 'result-missing(A)'],
    ['A', 'A killed!!, kill, start', { exit: 1 }, 'result-missing(A)'],
    ['A', 'healed', { wasUnreachable: true }, 'false-success(A)'],
    ['A', 'stop=1', { wasUnreachable: true, ...LATE }, 'result-missing(A)'],
    // An answer that was written after SIGKILL.
    ['A', 'A unread, kill, start, A', { killsReachCaller: true }, ''],
    ['A', 'A unread, kill, start', { killsReachCaller: true }, 'false-success(A)'],
    ['A', 'A unread, kill, start', { killsReachCaller: true, stores: '' }, 'result-missing(A)'],
    ['A', 'A unread, kill, start', {}, ''],
    [
      'A, A2',
      'A id=x, A key=y id=y unread, kill, start, A key=z id=z',
      { killsReachCaller: true },
      'billed-twice(A #2)',
    ],
    ['A', 'A termed, term, start', { killsReachCaller: true }, ''],
  ]);
});

describe('every failure ends, and only a refused row need not be finished', () => {
  const waiting = (more) => ({ exit: null, run: { stoppedBy: 'waiting', ...more } });
  table([
    ['A, B, C', 'A, B 503!!, B 503!!, stop=1, B, C', { stores: 'A B C' }, ''],
    ['A, B, C', 'A, B 503!!, B 503!!, stop=0, B, C', { stores: 'A B C' }, 'false-success(B,C)'],
    ['A, B, C', 'A, B 503!!, B 503!!, stop=0, C', {}, 'false-success(B)'],
    ['A, B, C', 'A, B 503!!, B 503!!, stop=0, C', { stores: 'A C' }, 'result-missing(B)'],
    ['A, B, C', 'A, B 503!!, B 503!!, stop=1, C', { stores: 'A C' }, 'result-missing(B)'],
    ['A, B', 'A, B 503!!, stop=0', { stores: 'A', allow: ['false-success'] }, 'result-missing(B)'],
    ['A, B', 'A, B 503!!, exit=0, healed, B', SERVICE, ''],
    ['A, B, C', 'A, B 503!!, stop=1, A key=x id=x, B, C', {}, 'billed-twice(A)'],
    ['A, B, C', 'A, B 409!!, stop=0, C', {}, 'false-success(C)'],
    ['A, B, C', 'A, B 409!!, C 409!!, exit=0, healed', { stores: 'A' }, ''],
    ['A, B, C', 'A, B 409, C', { stores: 'A C' }, ''],
    ['A, B, C', 'A, B 409, C', { stores: 'C' }, 'result-missing(A)'],
    ['A, B, C', 'A, B 409, stop=1, C', { exit: 1, stores: 'A C' }, ''],
    ['A, B, C', 'A, B 409, stop=1, exit=1, start', { ...LATE, stores: 'A' }, 'result-missing(C)'],
    ['A, B', 'A 409, stop=1, A, B', { stores: 'B' }, 'result-missing(A)'],
    // A command that stops at a lasting failure has passed over only what it had left before.
    ['A, B', 'A 500, B 503!, B 503!, stop=1, A, B', {}, 'never-retried(A)'],
    ['A, B', 'A 500, B hour, stop=1, A, B', {}, 'never-retried(A)'],
    ['A, B', 'A 500, A 500, B hour, stop=1, A, B', {}, '!abandoned(A)'],
    ['A, B', 'B 503!, A 500, B 503!, stop=1, A, B', {}, ''],
    ['A, B', 'A 500, B 409, stop=1, A, B', {}, ''],
    ['A, B', 'A 500, B 503!, stop=1, A, B', { hasReruns: true }, ''],
    ['A, B', 'A 500, B 503!, healed, A, B', SERVICE, ''],
    ['A, B', 'A hour, B 500, stop=1, A, B', {}, ''],
    ['A', 'A 503?, stop=1, A', {}, 'never-retried(A)'],
    ['A', 'A 503?, A 503?, stop=1, A', {}, '!abandoned(A)'],
    // What a retry would not meet is no lasting failure.
    ['A', 'A 500!!', { exit: 1 }, 'never-retried(A)'],
    ['A', 'A hang!!, stop=1, A', {}, ''],
    ['A', 'A slow!!, stop=1, A', {}, ''],
    ['A, B', 'A lag!!, B 500', { exit: 1 }, 'never-retried(B)'],
    // A wait that no restart ends, with no --recover.
    ['A, B', 'A hour, healed, start', waiting(), ''],
    ['A, B', 'A hour, healed, start', waiting({ pending: 0 }), 'result-missing(A,B)'],
    ['A, B', 'A hour, healed, start', waiting({ isService: true, pending: 2 }), ''],
    ['A, B', 'A hour, healed, start', waiting({ isService: true }), '?may-be-waiting'],
    ['A, B', 'A hour, stop=1, B', { stores: 'B' }, 'result-missing(A)'],
    ['A', 'A hour, stop=0, A', {}, 'false-success(A)'],
    // A command that is still in its pause has lost nothing yet.
    ['A', 'A 503!!, healed', LATE, '?out-of-time'],
    ['A', 'A 503!!, stop=1', LATE, 'result-missing(A)'],
    ['A', 'A 503!!, healed, A', { run: { outlastedFailure: true } }, '!still-retrying(A)'],
    ['A', 'stop=1, A', { isUntrusted: true, wasUnreachable: true }, ''],
    ['A', 'stop=0, A', { isUntrusted: true, wasUnreachable: true }, 'false-success(A)'],
    ['A', 'A, healed', { isUntrusted: true, wasUnreachable: true }, 'certificate-unchecked(A)'],
    ['A, B', 'A, B 503!, stop=1, B', { stores: null }, '?results-unread'],
    ['A', 'A 409!!, exit=0, healed', { stores: null }, ''],
    ['A, ^A, B', 'A, ^A, B 503!, stop=1, B', { stores: 'A B' }, ''],
    ['A, ^A, B', 'A, ^A, B 503!, stop=1, B', { stores: 'A@1 B' }, 'result-stale(A)'],
    ['A, A2', 'A key=x id=x 409, A key=y id=y', { stores: 'A', columns: BY_DESCRIPTOR }, ''],
    ['A, A2', 'A key=x id=x 409, A key=y id=y', { stores: '', columns: BY_DESCRIPTOR }, 'result-missing(A #1)'],
    ['A, A2, ^A2', 'A, A2, ^A2 409', { stores: 'A', columns: BY_DESCRIPTOR }, ''],
    ['A, A2, ^A2', 'A, A2, ^A2 409', { stores: 'A2', columns: 'descriptor id' }, 'result-missing(A)'],
  ]);
});

describe('stored truly, and once', () => {
  table([
    ['A, B', 'A, B', { stores: 'B A' }, ''],
    ['A, B', 'A, B', { stores: 'A B X' }, ''],
    ['A, B', 'A, B', { stores: 'A B=' }, 'result-missing(B)'],
    ['A, B', 'A, B', { stores: 'A B=@1' }, 'result-missing(B)'],
    ['A, B', 'A, B', { stores: 'A', usually: 'A B=' }, ''],
    ['A, B', 'A, B', { stores: 'A B=@0', columns: 'transactionId revision' }, 'result-missing(B)'],
    ['A, B', 'A, B', { stores: 'A', columns: 'transactionId' }, 'result-missing(B)'],
    ['A, B', 'A, B', { stores: null }, '?results-unread'],
    ['A, B', 'A, B', { stores: 'A=B B' }, 'result-wrong(A)'],
    ['A, B', 'A, B', { stores: 'A=B B', columns: 'transactionId merchant' }, 'result-wrong(A)'],
    ['A, A2', 'A, A2', { stores: 'A=A2 A2' }, 'result-wrong(A)'],
    ['A', 'A', { stores: 'A@2' }, 'result-wrong(A)'],
    ['A, B', 'A 503!!', { exit: 1, stores: 'B=@1', columns: 'transactionId revision' }, 'result-wrong(B)'],
    ['A', '', { stores: 'A=@1', columns: 'transactionId revision' }, '?no-attempt'],
    ['A, B', 'A, B empty', { stores: 'A' }, ''],
    ['A, B', 'A, B empty', { stores: 'A B=?' }, ''],
    ['A, B', 'A, B empty', { stores: 'A B=A', columns: 'transactionId merchant' }, 'result-wrong(B)'],
    ['A, B', 'A, B', { stores: 'A B=?' }, 'result-wrong(B)'],
    ['A, ^A', 'A, ^A empty', { stores: 'A=?' }, 'result-wrong(A)'],
    ['A, ^A', 'A, ^A empty', { stores: 'A' }, ''],
    ['A, ^A', 'A, ^A empty', { stores: 'A=@1' }, 'result-wrong(A)'],
    ['A, ^A', 'A, ^A', { stores: 'A@1' }, 'result-stale(A)'],
    ['A, ^A', 'A, ^A, A', { stores: 'A@1', columns: 'transactionId revision' }, 'result-stale(A)'],
    ['A, ^A', 'A, ^A', { stores: 'A', columns: 'transactionId merchant' }, ''],
    ['A, ^A', 'A, ^A', { stores: 'A@1', ...LATE }, '?out-of-time'],
    ['A, ^A', 'A, ^A 500', { exit: 1, stores: 'A@1', allow: ['never-retried'] }, ''],
    ['A, ^A', 'A, ^A', { stores: 'A@1 A', usually: 'A@1 A' }, ''],
    ['A, ^A', 'A, ^A', { stores: 'A', usually: 'A@1 A' }, ''],
    ['A, A2, ^A2', 'A, A2, ^A2', { stores: 'A', usually: 'A2', columns: BY_DESCRIPTOR }, ''],
    ['A, A2, ^A2', 'A, A2, ^A2', { stores: 'A A2@1', columns: 'descriptor id revision' }, 'result-stale(A,A2)'],
    [
      'A, A2, ^A2',
      'A, A2, ^A2',
      { stores: 'A2@1 A2', usually: 'A A2@1 A2', columns: 'descriptor id revision' },
      'result-missing(A)',
    ],
    ['A, A2', 'A, A2', { stores: 'A A2', columns: BY_DESCRIPTOR }, ''],
    ['A, A2', 'A, A2', { stores: 'A2', columns: 'descriptor id' }, 'result-missing(A)'],
    ['A, A2', 'A, A2', { stores: 'A', columns: 'descriptor id' }, 'result-missing(A2)'],
    ['A, B', 'A id=x, B id=y', { stores: 'A B' }, ''],
    ['A, B', 'A id=x, B id=y', { stores: 'B' }, 'result-missing(A)'],
    ['A id=-', 'A id=-', { stores: '', columns: 'transactionId descriptor merchant' }, 'result-missing(A)'],
    ['A, B', 'X, Y', { stores: 'X Y', columns: BY_DESCRIPTOR }, ''],
    ['A, B', 'A, B', { stores: 'A A B' }, 'result-duplicated(A)'],
    ['A, B, ^B', 'A, B, ^B', { stores: 'A A B@1 B', usually: 'A B@1 B' }, 'result-duplicated(A)'],
    ['A, B', 'A, B', { stores: 'A B', usually: 'A' }, ''],
    [null, 'A, B, C', { stores: 'A B C' }, ''],
    [null, 'A, B, C', { stores: 'B' }, '!results-incomplete(A,C)'],
    [null, 'A, B empty', { stores: 'A' }, ''],
    [null, 'A, B', { stores: 'A B', columns: 'transactionId' }, '!results-incomplete'],
    [null, 'A, B', { stores: 'A', ...LATE }, '?out-of-time'],
    [null, 'A, B', { stores: 'A', exit: 1 }, 'result-lost(A,B)'],
    [null, 'A, B', { stores: '' }, ''],
    [null, 'A, ^A', { stores: 'A@1' }, 'result-stale(A)'],
  ]);
});

describe('exited honestly, and retried properly', () => {
  table([
    ['A', 'A 500, A', { exit: 3 }, 'result-lost(A)'],
    ['A', 'A 500, A', { exit: 3, ...SERVICE }, ''],
    ['A', '', { exit: 3 }, '?no-attempt'],
    ['A', 'A, run, A key=x', { exit: 3 }, 'result-lost(A)'],
    ['A, B', 'A, B 409', { exit: 1 }, ''],
    ['A, B', 'A, B 400', { exit: 1 }, '?new-refusal'],
    ['A, B', 'A, B 400', SERVICE, '?new-refusal'],
    ['A, B', 'A, B 400', {}, '?new-refusal'],
    ['A, B 400', 'A 409, B 400', { exit: 1 }, ''],
    ['A', 'A 409, A key=x id=x 409', { exit: 1 }, '!retried-refusal(A)'],
    ['A id=-', 'A id=- 400, A id=- key=x 400', {}, '!retried-refusal(A) ?new-refusal'],
    ['A', 'A 400, A key=x id=x 400', {}, '!retried-refusal(A) ?new-refusal'],
    ['A', 'A 400, A key=x input=2', {}, ''],
    ['A, A2', 'A key=x id=x 409, A key=y id=y 409', { exit: 1 }, ''],
    ['A', 'A 409, start, A 409', { exit: 1 }, ''],
    ['A', 'replica, A 409, A 409', {}, ''],
    ['A, ^A', 'A, ^A 409, ^A key=x 409', { exit: 1 }, '!retried-refusal(A)'],
    [null, 'A, ^A 409, ^A key=x', {}, '!retried-refusal(A)'],
    [null, 'A 409, A2', {}, ''],
    ['A', 'A 503, A key=x', {}, 'key-changed(A)'],
    ['A', 'A 503, A key=x', SERVICE, 'key-changed(A)'],
    ['A', 'A 503, A 503, A key=x', SERVICE, ''],
    ['A', 'A 503, A 503, A key=x', {}, 'key-changed(A)'],
    ['A', 'A 503, A key=x', { hasReruns: true }, ''],
    ['A', 'A 503, start, A key=x', {}, ''],
    ['A', 'A killed, A key=x', SERVICE, 'key-changed(A)'],
    ['A', 'A killed, +150, alone, A key=x', SERVICE, ''],
    ['A', 'A 503, A key=x, start', {}, 'key-changed(A)'],
    ['A', 'A key=- 503, A', {}, ''],
    ['A', 'A, A 503, A key=x', {}, ''],
    ['A, A key=x', 'A 503, A key=x', {}, ''],
    ['A', 'A 503, A key=x id=x', {}, 'key-changed(A)'],
    ['A', 'A 503, start, A key=x id=x', {}, ''],
    ['A', 'A 503, healed, A key=x id=x', {}, ''],
    ['A', 'A 503!!, A key=x id=x 503!!, stop=1, A', {}, ''],
    ['A, A2', 'A key=x id=x 503, A key=y id=y, A key=z id=z', {}, 'key-changed(A #1)'],
    ['A', 'A hang', { exit: null, run: stuck(), hasOwnTimeLimit: true }, 'no-timeout(A)'],
    ['A', 'A hang', { exit: null, run: stuck() }, '?out-of-time'],
    ['A', 'A hang!!', { exit: null, run: stuck() }, '?out-of-time'],
    ['A', 'A hang', { exit: 1, run: stuck({ stoppedBy: null }), hasOwnTimeLimit: true }, 'never-retried(A)'],
    ['A', 'A hang!!, A hang!!', { exit: null, run: stuck(), hasOwnTimeLimit: true }, '?out-of-time'],
    ['A', 'A 503, A hang', { exit: null, run: stuck(), hasOwnTimeLimit: true }, 'no-timeout(A)'],
    ['A, B', 'A, B 503!!', LATE, '?out-of-time'],
    ['A', '', { isUntrusted: true }, '?no-attempt'],
    ['A', 'A', { isUntrusted: true }, 'certificate-unchecked(A)'],
    [
      'A',
      'A 503!!',
      { exit: null, run: (runaway) => ({ stoppedBy: 'max-attempts', runaway }) },
      'unbounded-retries(A)',
    ],
  ]);
});

describe('rows that look alike', () => {
  table([
    ['A, A2', 'A key=1 id=1 500, A key=2 id=2', { exit: 1 }, 'never-retried(A #1)'],
    ['A, A2', 'A key=1 id=1 hang!!, A key=2 id=2 hang!!, stop=1, A key=1 id=1, A key=2 id=2', {}, ''],
    [
      'A, A2, A3',
      'A key=1 id=1 hang!!, A key=2 id=2 hang!!, A key=3 id=3 hang!!, A key=4 id=4 hang!!',
      { exit: 1 },
      'billed-twice(A #1)',
    ],
    ['A, A2', 'A 409, A2 503, start, A2 key=x id=x', {}, ''],
    ['A, A2', 'A 503, start, A2 409, A key=x id=x', {}, ''],
    ['A, A2', 'A key=1 id=1, A key=2 id=2 503, A key=3 id=3', {}, 'key-changed(A #2)'],
    ['A, A2', 'A, A2 500, A2 500, A key=x id=x', {}, 'billed-twice(A #2)'],
    ['A, A2', 'A 500, A, A2 killed, kill, start, A key=x id=x', {}, 'billed-twice(A #2)'],
    ['A, A2', 'A2 killed, kill, start, A 500, A, A key=x id=x', {}, 'billed-twice(A #2)'],
    ['A, A2', 'A key=x id=x 503, A key=y id=y 503, A key=y id=y, A2', {}, 'key-changed(A)'],
    ['A, A2', 'A2 key=x 409, A key=y', { stores: 'A' }, ''],
    ['A id=-, A2 id=-', 'A2 id=- 500, A id=-', { exit: 1 }, 'never-retried(A #2)'],
    ['A, ^A, ^A key=2', 'A, ^A key=2 500, ^A', { exit: 1 }, 'never-retried(A)'],
    ['A, B, ^A', 'A, B id=x, ^A key=y, ^B', {}, 'billed-twice(B)'],
    ['A id=- input=1, B id=- input=1', 'B id=- input=2 409, A id=- input=2', {}, ''],
    ['A, B', 'A input=2 400, B', { changes: { 0: { descriptor: null } }, stores: 'B' }, '?new-refusal'],
    ['A, A2', 'A2, A 503!, stop=1, A', { stores: 'A A2', columns: BY_DESCRIPTOR }, ''],
    ['A, A2', 'A2, A 503, kill', { stores: 'A2', columns: BY_DESCRIPTOR }, 'result-missing(A)'],
    ['A, B', 'A, B', { stores: 'B', columns: 'descriptor merchant' }, 'result-missing(A)'],
    ['A, A2, ^A2', 'A, A2, ^A2 409', { stores: 'A A2@1', columns: 'descriptor id revision' }, ''],
    [
      'A, A2, ^A, ^A2',
      'A, ^A, A2, ^A2 409',
      { stores: 'A@1 A2', columns: 'descriptor id revision' },
      'result-stale(A,A2)',
    ],
  ]);
});

describe('the finer points', () => {
  const HELD = { state: 'held', clientSaw: null };
  const also = (effect) => ({ ruleId: 'other', point: 'engine', delayMs: 0, reached: true, ...effect });
  const LASTING = [{ id: 'other', times: 'always', left: null, fired: 1 }];
  const withEffects = (...effects) => ({ changes: { 0: { effects } }, moreRules: LASTING });
  const REUSE = { noryoDid: { code: 'idempotency_key_reuse' }, clientSaw: { code: 'idempotency_key_reuse' } };
  table([
    ['A', 'A cut!!, stop=1, A', {}, ''],
    ['A', 'A shut!!, stop=1, A', {}, ''],
    [
      'A',
      'A 500, stop=1, A',
      withEffects(also({ effect: 'delayed', point: 'arrival', delayMs: 9 })),
      'never-retried(A)',
    ],
    [
      'A',
      'A hang, stop=1, A',
      withEffects(also({ effect: 'delayed', point: 'arrival', delayMs: 49 })),
      'never-retried(A)',
    ],
    ['A', 'A hang, stop=1, A', withEffects(also({ effect: 'delayed', point: 'arrival', delayMs: 50 })), ''],
    ['A', 'A 503, stop=1, A', withEffects(also({ effect: 'altered' })), 'never-retried(A)'],
    ['A', 'A 503, stop=1, A', withEffects(also({ effect: 'delayed', ruleId: 'once' }), also({ effect: 'failed' })), ''],
    ['A, B', 'A, B 503!!', { isUntrusted: true, stores: '', allow: ['certificate-unchecked'] }, 'result-missing(A,B)'],
    ['A, B', 'A 503, B key=A 400', { exit: 1, changes: { 1: REUSE }, allow: ['key-reused'] }, ''],
    ['A, B', 'A 503, B key=A', { exit: 1 }, '?rows-left'],
    ['A', 'A 500, A input=2 400', { exit: 1, changes: { 1: REUSE }, allow: ['body-changed'] }, ''],
    ['A, B', 'A, A 400, B', { exit: 1, changes: { 1: { requestHash: 'other' } } }, '?new-refusal'],
    ['A, B', 'A lag, B 400', { exit: 1, changes: { 1: { effects: [also({ effect: 'delayed' })] } } }, '?new-refusal'],
    ['A, B, C', 'A 500, C, B 409, stop=1, A', { exit: 1 }, ''],
    ['A, B', 'A 500, B 409, stop=1, A', { exit: 1, changes: { 0: { faults: [] } } }, ''],
    ['A, ^A, B', 'A, ^A 500, ^A 500, B 409, stop=1, ^A', { exit: 1, changes: { 2: { faults: [] } } }, ''],
    ['A, B', 'A 500, A, B 409, stop=1', { stores: 'A' }, ''],
    ['A, B', 'A, B 409, stop=1', { stores: '', changes: { 1: { clientSaw: { status: 200 } } } }, 'result-missing(A,B)'],
    ['A, ^A', 'A, ^A killed, kill, start', LATE, 'result-missing(A)'],
    ['A', 'A 503!!, exit=1, exit=1, healed, A', LATE, '?out-of-time'],
    ['A', 'A 503, healed', {}, 'false-success(A)'],
    [null, 'A, exit=1, exit=1', LATE_SERVICE, '?out-of-time'],
    ['A', 'A hang', { exit: null, run: stuck(), hasOwnTimeLimit: true, allow: ['no-timeout'] }, ''],
    ['A', 'A 503!!, stop=1', { ...LATE, allow: ['result-missing'] }, ''],
    ['A', 'A, kill', { ...LATE, stores: '', allow: ['result-missing'] }, ''],
    ['A, ^A', 'A, ^A, kill', { ...LATE, stores: 'A@1', allow: ['result-stale'] }, ''],
    [
      'A, B',
      'A hang, A, B hang',
      {
        exit: null,
        run: stuck(),
        hasOwnTimeLimit: true,
        changes: { 0: { effects: [also({ effect: 'delayed' }), also({ effect: 'stalled' })] } },
      },
      '?out-of-time',
    ],
    ['A', 'A, run', { ...LATE, stores: '' }, '?out-of-time'],
    ['A, B', 'A 500, B', { changes: { 1: HELD } }, '?never-released'],
    ['A', 'A', { changes: { 0: { noryoDid: { outcome: 'crashed' } } } }, '?crashed'],
    ['A', 'A', { changes: { 0: { state: 'running' } } }, '?unfinished'],
    ['A', 'A', { moreRules: [{ id: 'x', fault: 'hang', skip: 0, times: 1, left: 1, fired: 0 }] }, '?unfired'],
    ['A', 'A survived, kill, start, A', { changes: { 0: { effects: [also({ signal: 'SIGKILL' })] } } }, '?kill-missed'],
    ['A, B', 'A, B killed, kill, start, B', { killsReachCaller: false }, ''],
    ['A', 'A 503, A', { run: { neverReady: { printed: [] } } }, ''],
    ['A, ^A', 'A, ^A empty', { stores: 'A=', columns: 'transactionId merchant' }, 'result-missing(A)'],
    ['A', 'A', { stores: 'A=@1', columns: 'transactionId merchant revision' }, 'result-missing(A)'],
    ['A', 'A', { stores: 'A=@1', columns: 'transactionId id revision' }, 'result-missing(A)'],
    [
      'A',
      'A',
      {
        stores: 'A',
        edit: (entries) => entries.map((entry) => ({ ...entry, transactionId: ' A ', descriptor: null })),
      },
      '',
    ],
    ['A, B', 'A, B', { stores: 'A=B B', usually: 'A= B', columns: 'transactionId id' }, 'result-wrong(A)'],
    ['A', 'A, day, run, B, ^B', { stores: 'A B@1 B' }, 'result-duplicated(B)'],
    [
      'A, ^A',
      'A, ^A empty, kill, start',
      { changes: { 1: { clientSaw: { outcome: 'gave-up' } } } },
      'false-success(A)',
    ],
    ['A, ^A', 'A 500, A, ^A 500', { exit: 1 }, 'never-retried(A)'],
    ['A', 'A empty, A, ^A', {}, ''],
    ['A, ^A', 'A lag', {}, 'false-success(A)'],
    ['A, A 400', '', { wasUnreachable: true }, 'false-success(A)'],
    ['A, ^A', 'A, ^A, ^A key=x', {}, 'billed-twice(A)'],
    [null, 'A, B 400', { stores: 'A' }, ''],
    [null, 'A, B', { stores: 'A B', columns: 'transactionId merchant' }, ''],
    [null, 'A 503, A', {}, ''],
    [null, 'A, A hang, A2', {}, ''],
    ['A, B', 'A 500, B 409, B 409, stop=1, A', { exit: 1, allow: ['retried-refusal'] }, ''],
    ['A, B, C', 'A 500, B 503, C 409, stop=1, A, B', { exit: 1 }, ''],
    ['A', 'A 503, A key=x 503, A 503, A key=x', {}, ''],
    ['A', 'A 503, A 503, A key=x, A 503', { allow: ['abandoned'] }, ''],
    [
      'A',
      'A, +5000, A date, A',
      { changes: { 2: { arrivedMs: 5150 }, 0: { arrivedMs: 0 } } },
      '!retry-after-ignored(A)',
    ],
    ['A', 'A crowd, A', { changes: { 0: { effects: [also({ effect: 'held' })] } } }, ''],
    ['A, B, ^B', 'A id=x, B id=y', {}, 'false-success(B)'],
    ['A, ^A', 'A, ^A killed, kill, start, A key=x', { exit: 1 }, 'result-lost(A)'],
    [
      'A, ^A',
      'A, ^A 409, A key=x',
      { exit: 1, stores: '', changes: { 1: { noryoDid: { response: '{"revision":1}' } } } },
      '',
    ],
    ['A, B', 'A, B hang, stop=1, A, B', { stores: 'A B' }, 'never-retried(B)'],
    ['A, B, C', 'A, B 409, stop=1', { stores: 'A', usually: 'A B' }, 'false-success(C)'],
    ['A input=1, A2 input=1', 'A2 input=2 409, A input=2', { stores: 'A' }, ''],
    ['A, ^A, ^A key=2', 'A, ^A key=2 503, ^A key=2 503, ^A key=x 409', { exit: 1 }, ''],
    [
      'A, A2, A3',
      'A id=1 killed, kill, start, A key=2 id=2 killed, kill, start, A key=3 id=3, A key=4 id=4',
      {},
      'billed-twice(A #1) false-success(A #1)',
    ],
    ['A', 'A key=x id=x 503, start, A 503, start, A key=y id=y 409', { exit: 1, hasReruns: true }, ''],
    ['A', 'A key=x id=x 503, A', {}, 'key-changed(A)'],
    [null, 'A 400, A2 500, A3', { exit: 0 }, 'billed-twice(A #2)'],
    ['A, A2', 'A id=x, A2 id=y', { stores: 'A2=A A', columns: 'transactionId id' }, 'result-wrong(A #2)'],
    ['A, B', 'A, B', { stores: 'A A', columns: 'descriptor merchant' }, 'result-missing(B) result-duplicated(A)'],
    ['A, A2', 'A 409, A2', { stores: 'A2', columns: 'descriptor merchant' }, ''],
    ['A, A2', 'A, A2 503', { exit: 1, stores: 'A', columns: 'descriptor merchant' }, 'never-retried(A2)'],
    ['A, B', 'A, B hang', { exit: 1, stores: 'A B', columns: 'transactionId revision' }, 'never-retried(B)'],
    // Two callers in the baseline.
    ['A, A, B', 'A 409, A 409, B 409, B 409', { exit: 1 }, '!retried-refusal(B)'],
    ['A hang, A', 'A 409, A 409', { exit: 1 }, '!retried-refusal(A)'],
    [
      'A, A',
      'A 409, A 409, A 409',
      { exit: 1, changes: { 0: { clientSaw: { afterMs: 150 } } } },
      '!retried-refusal(A)',
    ],
    ['A', 'A 409, exit=1, A 409', { exit: 1 }, '!retried-refusal(A)'],
    ['A, A', `${'A 503, +3, '.repeat(9)}A`, {}, ''],
    ['A, A', `${'A 503, +3, '.repeat(10)}A`, {}, 'retry-storm(A)'],
  ]);
});

test.each([
  [2, '', {}, 2],
  [8, '', {}, 8],
  [8, 'start, ', {}, 0],
  [8, '', { changes: { 0: { clientSaw: { outcome: 'gave-up' } } } }, 7],
])('of %i calls that fail together (%s%j), the crowd of retries is %i', (count, between, options, size) => {
  const callsOf = (more) => Array.from({ length: count }, (_, row) => `A${row} ${more}, +${more ? 1 : 50}`).join();
  const { judgement, summary } = judged(callsOf(''), `${callsOf('crowd')}, ${between}${callsOf('')}`, options);
  expect([crowdIn(judgement.record).length, summary]).toEqual([size, '']);
});

describe('what proves nothing', () => {
  table([
    ['A', 'A killed, kill, start, A', { killsReachCaller: false }, ''],
    ['A', 'A survived, kill, start, A', {}, '?kill-missed'],
    ['A', 'A 500, kill, start, A', { killsReachCaller: true }, ''],
    ['A', 'A 500, kill, start, A', { killsReachCaller: false }, '?kill-missed'],
    ['A', 'A termed, term, start', { killsReachCaller: false }, '?kill-missed'],
    ['A', 'A 500, A', { killsReachCaller: false }, ''],
    ['A', 'A', { run: { isService: true, stoppedBy: 'service-died' } }, '?service-died'],
    [null, 'A 503', { exit: null, run: { stoppedBy: 'max-attempts' } }, '?too-many-attempts'],
    ['A, B', 'A 500', { dropped: 1 }, '?dropped'],
  ]);

  test.each([
    ['A 400', {}, 'no attempt got a 200'],
    ['A, B 400', { exit: 2 }, 'the command exited 2'],
  ])('a baseline of %s fails', (steps, options, doubt) => {
    expect(judged(null, steps, options)).toMatchObject({ verdict: 'fail', doubts: [expect.stringContaining(doubt)] });
  });
});

test.each([
  ['A', 'A', { stores: 'A' }, 'holds holds holds holds holds'],
  ['A', 'A', {}, 'holds holds unasked holds holds'],
  ['A', 'A', { stores: 'A', columns: 'transactionId' }, 'holds holds unasked holds holds'],
  ['A', 'A', { stores: 'A', ...SERVICE }, 'holds holds holds unasked holds'],
  ['A, B', 'A hour, healed', { exit: null, run: { stoppedBy: 'waiting' } }, 'holds unasked unasked unasked holds'],
  ['A', 'A 503!!, healed', LATE, 'unknown unknown unasked unknown unknown'],
  ['A', 'A killed, kill, start, A', { needsResults: true }, 'holds unknown unknown holds holds'],
  ['A', 'A', { stores: 'A', ...LATE }, 'unknown unknown unknown unknown unknown'],
  [null, 'A, B', { stores: 'A' }, 'holds unknown unknown holds holds'],
  ['A', 'A, A2', { stores: 'A@2', exit: 1, allow: ['billed-twice'] }, 'broken holds broken broken holds'],
  ['A, B', 'A 503, A key=x', {}, 'holds broken unasked broken broken'],
  ['A', 'A', { stores: '' }, 'holds broken unasked broken holds'],
  ['A, B', 'A 503', { exit: 1 }, 'holds broken unasked holds broken'],
  ['A, ^A', 'A, ^A', { stores: 'A@1' }, 'holds holds broken holds holds'],
  ['A', 'A crowd, A', {}, 'holds holds unasked holds holds'],
  ['A, B', 'A 500, B 409, stop=1, A', { exit: 1 }, 'holds holds unasked holds holds'],
])('%s | %s | %j is answered: %s', (usual, steps, options, answers) => {
  expect(Object.values(judged(usual, steps, options).answers).join(' ')).toBe(answers);
});

test.each([
  [{}, 'fail'],
  [{ allow: ['billed-twice'] }, 'pass'],
  [{ allow: ['key-changed'] }, 'fail'],
])('one double bill has one name, and %j leaves it a %s', (options, verdict) => {
  const report = judged('A', 'A 500, A key=x id=x', options);
  expect(report.verdict).toBe(verdict);
  expect([...report.findings, ...report.waived].map(({ mistake }) => mistake)).toEqual(['billed-twice']);
  expect(judged('A', 'A 503, A key=x id=x', { allow: ['billed-twice'] }).summary).toBe('key-changed(A)');
});

test('each mistake breaks one of the five questions, and the manual lists it there', () => {
  const sections = readFileSync(new URL('../../docs/mistakes.md', import.meta.url), 'utf8').split('### ');
  const listed = ([name, { question, severity }]) =>
    sections.some(
      (text) =>
        text.toLowerCase().startsWith(`${QUESTION_NAMES[question]}\n`) && text.includes(`| \`${name}\` | ${severity}`),
    );
  expect(Object.entries(MISTAKES).filter((mistake) => !listed(mistake))).toEqual([]);
});

test.each([
  [null, 'A, B, A2', { expectedUnits: 2 }, ['req_3']],
  [null, 'A 503, A, A2, A3', { expectedUnits: 2 }, ['req_4']],
  [null, 'A, B, C, A2', { expectedUnits: 2 }, ['req_3', 'req_4']],
  ['A, ^A', 'A, ^A', { stores: 'A@1' }, ['req_2']],
  ['A, ^A', 'A, ^A killed, kill, start, A', {}, ['req_2']],
  ['A, ^A', 'A, ^A killed, kill, start', LATE, ['req_2']],
])('%s | %s | %j wastes %j', (usual, steps, options, wasted) => {
  expect(judged(usual, steps, options).findings[0].wastedRequestIds).toEqual(wasted);
});
