import { expect, test } from 'vitest';
import { journalReport } from '../../src/judge/findings/journal-report.ts';
import { play } from './histories.ts';

function inJournal(steps, changes) {
  const { attempts, rules } = play(steps, changes);
  const { findings, verdict } = journalReport({ attempts, rules, dropped: 0, strays: [], units: 0 });
  const found = findings.map(
    ({ mistake, severity, units }) => `${severity === 'error' ? '' : '!'}${mistake}${units ? `:${units}` : ''}`,
  );
  return [...found, ...(verdict === 'inconclusive' ? ['?'] : [])].join(' ');
}

const refused = (code, status = 400) => ({ clientSaw: { status, code }, noryoDid: { outcome: 'refused', code } });
const REUSED = refused('idempotency_key_reuse', 409);
const WAITING = { clientSaw: null, state: 'running' };

test.each([
  [
    'A key=- id=- 400, B key=- id=- 400',
    { 0: refused('identifier_required'), 1: refused('identifier_required') },
    'no-identifier',
  ],
  ['A, ^A key=- 400', { 1: refused('idempotency_key_required') }, 'no-identifier'],
  ['A key=-', {}, '!one-identifier'],
  ['A id=-, B id=-', {}, '!one-identifier'],
  ['A id=- 400', { 0: refused('invalid_request') }, ''],
  ['A id=- 400', { 0: { descriptor: null } }, ''],
  ['A, ^A', { 1: { transactionId: null } }, ''],
  ['A 500, A input=2 400', { 1: REUSED }, 'body-changed:1'],
  ['A 500, A input=2 400, A', { 1: REUSED }, 'body-changed'],
  ['A 503, A id=x', {}, 'body-changed'],
  ['A 503, A id=- 400', { 1: { descriptor: null, inputHash: null } }, 'body-changed'],
  ['A 503, day, A input=2', {}, ''],
  ['A 400, A input=2', {}, ''],
  ['A, B key=A 400', { 1: REUSED }, 'key-reused'],
  ['A 500, B key=A 400', { 1: REUSED }, 'key-reused'],
  ['A 500, A input=2 400, B key=A 400', { 1: REUSED, 2: REUSED }, 'body-changed:1 key-reused'],
  ['A 500, ^A key=A 400', { 1: REUSED }, 'key-reused'],
  ['A 500, A key=x id=x', {}, 'billed-twice:1'],
  ['A 500, A key=x id=x 500, A key=y id=y', {}, 'billed-twice:2'],
  ['A 503, A key=x id=x 500, A key=x id=x 500, A key=y id=y', {}, 'key-changed !possible-duplicate:1 !abandoned'],
  ['A 500, A 500, A key=x id=x', {}, '!possible-duplicate:1 !abandoned'],
  ['A 500, A 409, A key=x id=x', {}, '!possible-duplicate:1'],
  ['A, A 409, A key=x id=x', {}, ''],
  ['A 500, A 500', {}, '!abandoned:1'],
  ['A 503, A key=x id=x 503', {}, 'key-changed'],
  ['A 503, day, A key=x id=x', {}, ''],
  ['A 503, A key=x, A', {}, ''],
  ['A 503, A key=-', {}, 'key-changed !one-identifier'],
  ['A 503, A key=x id=x', { 0: { inputHash: null }, 1: { inputHash: null } }, 'never-retried'],
  ['A 503, A key=x id=x', { 1: { environment: 'live' } }, 'never-retried'],
  ['A 503, A', { 1: { workspace: 'other' } }, 'never-retried'],
  ['A 503!!', {}, 'never-retried'],
  ['A hour', { 0: { clientSaw: { retryAfterMs: 60_000 } } }, 'never-retried'],
  ['A hour', { 0: { clientSaw: { retryAfterMs: 60_001 } } }, ''],
  ['A', { 0: { clientSaw: { fromGateway: true } } }, 'never-retried:1'],
  ['A', { 0: { clientSaw: { outcome: 'closed' } } }, 'never-retried:1'],
  ['A', { 0: WAITING }, '?'],
  ['A 503, A', { 1: WAITING }, '?'],
  ['A, A key=x id=x', { 0: WAITING }, '?'],
  ['A 503, B', { 1: { state: 'held', clientSaw: null } }, 'never-retried'],
  ['A 503', { 0: { noryoDid: { outcome: 'crashed' } } }, '?'],
  ['A 503, A key=x, B 503, B key=y', { 0: { clientSaw: { code: 'simulator_error' } } }, 'key-changed'],
  ['A 409, A 409', {}, '!retried-refusal'],
  ['A 409, A key=x 409', { 1: { requestHash: 'with a timestamp' } }, '!retried-refusal'],
  [
    'A 409, A key=x 409',
    { 0: refused('result_content_expired', 410), 1: { requestHash: 'other' } },
    '!retried-refusal',
  ],
  ['A 409, A key=x input=2', {}, ''],
  ['A 400, A key=x', { 1: { requestHash: 'put right' } }, ''],
  ['A 409, day, A 409', {}, ''],
  ['A 400, A key=x', { 0: refused('invalid_idempotency_key') }, ''],
  ['A 400, A 400', { 0: refused('invalid_idempotency_key') }, '!retried-refusal'],
  ['A 400, A key=x', { 0: REUSED }, 'key-reused'],
  ['A, ^A key=- 400, ^A', { 1: refused('idempotency_key_required') }, 'no-identifier'],
  ['A 400, A', { 0: refused('invalid_credential', 401) }, ''],
  [
    'A 400, A 400',
    { 0: refused('invalid_credential', 401), 1: refused('invalid_credential', 401) },
    '!retried-refusal',
  ],
  ['A, ^A 503', { 1: { transactionId: null } }, 'never-retried'],
  ['A, ^A, ^A key=x', {}, ''],
  ['A, ^A 500, ^A key=x', {}, 'billed-twice:1'],
  ['A date, day, A', {}, ''],
  ['A date, A, A', {}, '!retry-after-ignored'],
  ['A date, A, day, +5000, A', {}, '!retry-after-ignored'],
  ['A date, A, +5000, A', {}, ''],
  ['A date, +2000, A date, +1500, A', {}, '!retry-after-ignored'],
  ['A 503, A', { 1: { ...WAITING, noryoDid: null } }, '?'],
  ['A id=- 503, A id=-', { 0: { ...WAITING, noryoDid: null } }, '!one-identifier ?'],
  ['A key=- 503, B key=- 503, A key=-', {}, 'never-retried !one-identifier'],
  ['A key=- id=- 503, A key=- id=- 503', {}, 'key-changed'],
  ['A, A 503, A 503', {}, ''],
  ['A 503, A key=x 503, A, A key=y', {}, ''],
  ['A key=x, A 503, A key=x', {}, ''],
  ['A 400, A key=x', { 0: refused('identifier_required') }, 'no-identifier'],
  ['A, ^A 409, ^A key=x', { 2: { requestHash: 'other' } }, ''],
  ['A, ^A 500, ^A 500, A key=x', {}, ''],
  ['A 409, A2 409, A3', {}, ''],
  ['A 400, A2 500, A2 500', {}, '!abandoned:1'],
  ['A 503, A key=x', { 1: { clockMs: 86_399_850 + 86_400_000 } }, ''],
  ['A 503, A key=x', { 1: { arrivedMs: 100.5 } }, ''],
  ['A 503, A key=x', { 0: { clientSaw: { afterMs: 40 } }, 1: { arrivedMs: 120 } }, ''],
  [Array.from({ length: 7 }, (_, place) => `A input=${place} 400, +2`).join(), {}, ''],
  ['A date, +5000, A date, A', {}, '!retry-after-ignored'],
])('in a journal alone, %s with %j is %j', (steps, changes, found) => {
  expect(inJournal(steps, changes)).toBe(found);
});

test('a warning fails only a strict report, and a waived one none', () => {
  const { attempts } = play('A id=-');
  const verdictOn = (options) =>
    journalReport({ attempts, rules: [], dropped: 0, strays: [], units: 1 }, options).verdict;
  expect([{}, { strict: true }, { strict: true, allow: ['one-identifier'] }].map(verdictOn)).toEqual([
    'pass',
    'fail',
    'pass',
  ]);
});

test.each([
  [{ times: 2, left: 1, fired: 1 }, true, 'inconclusive'],
  [{ times: 1, left: 0, fired: 1 }, true, 'pass'],
  [{ times: 1, left: 0, fired: 1 }, false, 'inconclusive'],
  [{ id: 'other', times: 1, left: 0, fired: 1 }, false, 'pass'],
  [{ times: 'always', left: null, fired: 0 }, true, 'inconclusive'],
  [{ times: 'always', left: null, fired: 0, probability: 0.5 }, true, 'pass'],
  [{ times: 1, left: 1, fired: 0, probability: 0.5 }, true, 'inconclusive'],
  [{ left: null, fired: 0, limit: '5/s' }, true, 'pass'],
])('a rule that stands at %j, and reached its client: %s', (standing, reached, verdict) => {
  const { attempts } = play('A lag');
  attempts[0].effects[0].reached = reached;
  const rules = [{ id: 'lag', fault: 'engine-error', skip: 0, per: 'workspace', ...standing }];
  expect(journalReport({ attempts, rules, dropped: 0, strays: [], units: 1 }).verdict).toBe(verdict);
});
